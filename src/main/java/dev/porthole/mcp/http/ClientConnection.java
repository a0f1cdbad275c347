package dev.porthole.mcp.http;

import jakarta.servlet.ServletRequest;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.server.ConnectionMetaData;

/** The state of the connection on which a request came. */
public final class ClientConnection {
  private final ConnectionMetaData connection;

  public ClientConnection(ServletRequest request) {
    this.connection =
        ServletContextRequest.getServletContextRequest(request).getConnectionMetaData();
  }

  /**
   * Jetty does not watch a socket while its request is handled, so this looks for itself. It reads
   * nothing, since what is there belongs to the next request. A socket that is readable and has no
   * bytes is at its end.
   */
  public boolean isClosedByClient() {
    SocketChannel socket = (SocketChannel) connection.getConnection().getEndPoint().getTransport();
    try (Selector selector = Selector.open()) {
      socket.register(selector, SelectionKey.OP_READ);
      return selector.selectNow() > 0 && socket.socket().getInputStream().available() == 0;
    } catch (IOException | CancelledKeyException e) {
      return true;
    }
  }

  public boolean isServerStopping() {
    return connection.getConnector().isShutdown();
  }
}
