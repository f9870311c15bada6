package dev.atlatl.testing;

import dev.atlatl.StorageException;
import dev.atlatl.storage.Storage;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.storage.StorageProvider;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Stands between Atlatl and a real location, and fails the calls that a test picks. Pass {@link
 * #location} wherever an index's location goes; it works anywhere in this JVM, Spark's tasks too.
 */
public final class FaultyStorage implements AutoCloseable {
  private static final Map<String, FaultyStorage> OPEN = new ConcurrentHashMap<>();
  private static final AtomicInteger IDS = new AtomicInteger();

  public enum Fault {
    NONE,
    /** The call throws, and has no effect. */
    FAIL,
    /** The call has its effect, and then throws. */
    LOSE_REPLY
  }

  /**
   * One call of a method of {@link Storage}.
   *
   * @param number counts from 0 since the last {@link #inject}
   */
  public record Call(int number, String method, String path) {}

  private final String location = "faulty://" + IDS.incrementAndGet();
  private final String real;
  private final boolean remote;
  private final List<Call> calls = new ArrayList<>();
  private volatile Function<Call, Fault> plan = call -> Fault.NONE;
  private volatile Consumer<Call> afterEach = call -> {};

  private FaultyStorage(String real, boolean remote) {
    this.real = real;
    this.remote = remote;
    OPEN.put(location, this);
  }

  public static FaultyStorage over(String real) {
    return new FaultyStorage(real, false);
  }

  /** Makes even a local folder look remote, so that shards are uploaded, downloaded and cached. */
  public static FaultyStorage remoteOver(String real) {
    return new FaultyStorage(real, true);
  }

  public String location() {
    return location;
  }

  /** Asks the plan before each call from now on. It may also block, or act on the real location. */
  public synchronized void inject(Function<Call, Fault> faults) {
    calls.clear();
    plan = faults;
  }

  public void heal() {
    inject(call -> Fault.NONE);
  }

  /** Runs after each call that had its effect, before the caller hears of it. */
  public void afterEach(Consumer<Call> action) {
    afterEach = action;
  }

  public synchronized List<Call> calls() {
    return List.copyOf(calls);
  }

  @Override
  public void close() {
    OPEN.remove(location);
  }

  private synchronized Call note(Method method, Object[] arguments) {
    Object path = arguments[method.getName().equals("upload") ? 1 : 0];
    Call call = new Call(calls.size(), method.getName(), path.toString());
    calls.add(call);
    return call;
  }

  private Object intercept(Storage storage, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("localPath")) {
      return remote ? Optional.empty() : invoke(storage, method, arguments);
    }
    if (arguments == null) {
      return invoke(storage, method, null);
    }
    Call call = note(method, arguments);
    Fault fault = plan.apply(call);
    if (fault != Fault.FAIL) {
      Object result = invoke(storage, method, arguments);
      afterEach.accept(call);
      if (fault == Fault.NONE) {
        return result;
      }
    }
    throw new StorageException("Injected " + fault + " in " + call + ".", null);
  }

  private static Object invoke(Storage storage, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(storage, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  /** Serves {@code faulty://} locations. */
  public static final class Provider implements StorageProvider {
    @Override
    public String scheme() {
      return "faulty";
    }

    @Override
    public Storage open(String location, StorageOptions options) {
      FaultyStorage faulty = OPEN.get(location);
      Storage storage = Storage.open(faulty.real, options);
      return (Storage)
          Proxy.newProxyInstance(
              Storage.class.getClassLoader(),
              new Class<?>[] {Storage.class},
              (proxy, method, arguments) -> faulty.intercept(storage, method, arguments));
    }
  }
}
