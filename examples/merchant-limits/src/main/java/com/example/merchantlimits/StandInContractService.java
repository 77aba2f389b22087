package com.example.merchantlimits;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.stereotype.Component;

/**
 * Stands in for another team's slow service. Every merchant may cancel 300,000 won a day, one whose
 * id starts with "big-" 100,000,000, and the look-up of "broken" fails.
 */
@Component
class StandInContractService implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  StandInContractService() throws IOException {
    server.createContext("/contracts/", StandInContractService::answer);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://localhost:" + server.getAddress().getPort();
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Thread.sleep(50);
      String path = exchange.getRequestURI().getPath();
      long limit = path.startsWith("/contracts/big-") ? 100_000_000 : 300_000;
      byte[] body = ("{\"dailyCancelLimit\":" + limit + "}").getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(path.equals("/contracts/broken") ? 500 : 200, body.length);
      exchange.getResponseBody().write(body);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
