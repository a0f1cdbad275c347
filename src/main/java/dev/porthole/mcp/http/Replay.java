package dev.porthole.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A request whose JSON body was read already, offered again with some headers replaced. */
public final class Replay extends HttpServletRequestWrapper {
  private final ByteArrayInputStream body;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public Replay(HttpServletRequest request, String body, Map<String, String> headers) {
    super(request);
    this.body = new ByteArrayInputStream(body.getBytes(UTF_8));
    this.headers.putAll(headers);
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    return headers.get(name) instanceof String value
        ? Collections.enumeration(List.of(value))
        : super.getHeaders(name);
  }

  @Override
  public String getContentType() {
    return "application/json";
  }

  @Override
  public String getCharacterEncoding() {
    return UTF_8.name();
  }

  @Override
  public ServletInputStream getInputStream() {
    return new ServletInputStream() {
      @Override
      public int read() {
        return body.read();
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        return body.read(into, offset, length);
      }

      @Override
      public boolean isFinished() {
        return body.available() == 0;
      }

      @Override
      public boolean isReady() {
        return true;
      }

      @Override
      public void setReadListener(ReadListener listener) {
        throw new IllegalStateException("the request is not asynchronous");
      }
    };
  }
}
