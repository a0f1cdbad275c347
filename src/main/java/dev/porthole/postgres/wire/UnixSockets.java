package dev.porthole.postgres.wire;

import dev.porthole.postgres.wire.socket.StartupFilter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Properties;
import javax.net.SocketFactory;
import jdk.net.ExtendedSocketOptions;

/** Lets the driver, which knows only TCP, reach a server's Unix socket. It makes this by name. */
public final class UnixSockets extends SocketFactory {
  private final String path;
  private final String requiredPeer;

  public UnixSockets(String path) {
    this.path = path;
    requiredPeer = "";
  }

  /** The driver prefers this one. */
  public UnixSockets(Properties given) {
    path = given.getProperty("socketFactoryArg", "");
    requiredPeer = given.getProperty("requirepeer", "");
  }

  /** Already connected, so the driver never looks at its host. */
  @Override
  public Socket createSocket() throws IOException {
    SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
    if (!requiredPeer.isEmpty()) {
      String peer = channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
      if (!peer.equals(requiredPeer)) {
        channel.close();
        throw new IOException("the server runs as " + peer + ", not as requirepeer asks");
      }
    }
    // The socket underneath stays unconnected, and only takes the driver's TCP options.
    return new Socket() {
      @Override
      public boolean isConnected() {
        return true;
      }

      @Override
      public InputStream getInputStream() {
        return Channels.newInputStream(channel);
      }

      @Override
      public OutputStream getOutputStream() {
        return new StartupFilter(Channels.newOutputStream(channel));
      }

      @Override
      public void close() throws IOException {
        channel.close();
        super.close();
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
