package dev.porthole.files;

import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;

/** Doubles the quotes inside a quoted field where its writer used a backslash, or did nothing. */
final class QuoteEscapingReader extends Reader {
  private final PushbackReader in;
  private final CsvDialect dialect;
  private final char quote;
  private final boolean backslashes;
  private boolean atFieldStart = true;
  private boolean quoted;

  /** Whether a quotation that began inside this field is still open. */
  private boolean inQuotation;

  private boolean owesQuote;

  QuoteEscapingReader(Reader in, CsvDialect dialect, char quote, boolean backslashes) {
    this.in = new PushbackReader(in, 2);
    this.dialect = dialect;
    this.quote = quote;
    this.backslashes = backslashes;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int count = 0;
    for (int c; count < length && (c = next()) >= 0; count++) {
      into[offset + count] = (char) c;
    }
    return count == 0 && length > 0 ? -1 : count;
  }

  private int next() throws IOException {
    if (owesQuote) {
      owesQuote = false;
      return quote;
    }
    int c = in.read();
    if (!quoted) {
      quoted = atFieldStart && c == quote;
      inQuotation = false;
      atFieldStart = endsField(c) || (atFieldStart && c == ' ' && dialect.padded());
    } else if (backslashes && c == '\\' && (peek() == quote || peek() == '\\')) {
      c = in.read();
      owesQuote = c == quote;
    } else if (c == quote && endsField(peek())) {
      quoted = false;
    } else if (c == quote) {
      owesQuote = true;
      if (peek() != quote) {
        inQuotation = !inQuotation;
      } else if (in.read() == quote && inQuotation && endsField(peek())) {
        in.unread(quote);
      }
    }
    return c;
  }

  private boolean endsField(int c) {
    return c < 0 || c == dialect.separator() || c == '\n' || c == '\r';
  }

  private int peek() throws IOException {
    int c = in.read();
    if (c >= 0) {
      in.unread(c);
    }
    return c;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
