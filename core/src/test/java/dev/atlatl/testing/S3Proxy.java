package dev.atlatl.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.atlatl.storage.StorageOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands between the AWS SDK and the tests' MinIO on loopback, and spoils chosen replies. */
public final class S3Proxy implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");

  /** What the client gets, after MinIO has carried out its request. */
  public enum Reply {
    INTACT,
    LOST,
    CUT_OFF,
    SERVER_ERROR
  }

  private final Minio minio = Minio.shared();
  private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Function<String, Reply> plan;

  /** The plan gets each request's first line, such as {@code PUT /bucket/key HTTP/1.1}. */
  public S3Proxy(Function<String, Reply> plan) throws IOException {
    this.plan = plan;
    threads.execute(this::accept);
  }

  public StorageOptions options() {
    Map<String, String> options = new HashMap<>(minio.optionMap());
    options.put("endpoint", "http://127.0.0.1:" + server.getLocalPort());
    return StorageOptions.of(options);
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdown();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = server.accept();
        threads.execute(() -> relay(client));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void relay(Socket client) {
    try (client;
        Socket upstream =
            new Socket(InetAddress.getLoopbackAddress(), URI.create(minio.endpoint()).getPort())) {
      InputStream in = client.getInputStream();
      OutputStream out = client.getOutputStream();
      String head = readHead(in);
      if (head.contains("100-continue")) {
        out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
      }
      Matcher length = LENGTH.matcher(head);
      byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
      String oneRequest =
          head.replaceAll("(?im)^(connection|expect):.*\r\n", "")
              .replaceFirst("\r\n", "\r\nConnection: close\r\n");
      upstream.getOutputStream().write(oneRequest.getBytes(ISO_8859_1));
      upstream.getOutputStream().write(body);
      byte[] reply = upstream.getInputStream().readAllBytes();
      switch (plan.apply(head.lines().findFirst().orElseThrow())) {
        case INTACT -> out.write(reply);
        case CUT_OFF -> out.write(reply, 0, reply.length - 1);
        case SERVER_ERROR ->
            out.write(
                "HTTP/1.1 500 Failed\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                    .getBytes(ISO_8859_1));
        case LOST -> {}
      }
    } catch (IOException dropped) {
      // The client sees a broken connection, and retries.
    }
  }

  private static String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new IOException("No request");
      }
      head.append((char) next);
    }
    return head.toString();
  }
}
