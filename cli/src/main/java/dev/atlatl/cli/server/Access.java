package dev.atlatl.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.security.MessageDigest;
import java.util.List;
import java.util.Set;

/** Who may call the server. */
@FunctionalInterface
public interface Access {
  Access ANYONE = request -> {};

  /** Throws an HTTP error to refuse the request. */
  void check(Context request);

  static Access bearer(String token) {
    byte[] expected = token.getBytes(UTF_8);
    String scheme = "Bearer ";
    return request -> {
      String given = request.header("Authorization");
      if (given == null
          || !given.regionMatches(true, 0, scheme, 0, scheme.length())
          || !MessageDigest.isEqual(
              given.substring(scheme.length()).strip().getBytes(UTF_8), expected)) {
        request.header("WWW-Authenticate", "Bearer");
        throw new UnauthorizedResponse("Send the header \"Authorization: Bearer TOKEN\".");
      }
    };
  }

  /**
   * For a loopback address without a token. A web page can point a name of its own at 127.0.0.1,
   * and then read the answers, so other names than the machine's are refused.
   */
  static Access localNames(String host) {
    Set<String> names = Set.copyOf(List.of(host, "localhost", "127.0.0.1", "[::1]"));
    return request -> {
      if (!names.contains(request.req().getServerName())) {
        throw new ForbiddenResponse(
            "Call this server as localhost. Behind a proxy, start it with a token or --no-auth.");
      }
    };
  }
}
