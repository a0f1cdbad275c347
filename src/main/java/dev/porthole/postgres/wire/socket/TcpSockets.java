package dev.porthole.postgres.wire.socket;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import javax.net.SocketFactory;

/** TCP sockets with a {@link StartupFilter}. */
public final class TcpSockets extends SocketFactory {
  private final String hostaddr;

  /**
   * @param hostaddr the address to connect to in place of the driver's host, or empty
   */
  public TcpSockets(String hostaddr) {
    this.hostaddr = hostaddr;
  }

  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public void connect(SocketAddress host, int timeout) throws IOException {
        int port = ((InetSocketAddress) host).getPort();
        super.connect(hostaddr.isEmpty() ? host : new InetSocketAddress(hostaddr, port), timeout);
      }

      @Override
      public OutputStream getOutputStream() throws IOException {
        return new StartupFilter(super.getOutputStream());
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket();
  }
}
