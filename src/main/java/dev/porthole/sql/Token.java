package dev.porthole.sql;

/** A piece of SQL text and where it starts. White space is not a token. */
public record Token(Kind kind, String text, int start) {
  /** What the piece is. Keywords, bare names and numbers are all words. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    PARAMETER,
    COMMENT,
    SYMBOL
  }

  public int end() {
    return start + text.length();
  }

  /** Whether this is the given keyword or symbol, in any letter case. */
  public boolean is(String keyword) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && Names.same(text, keyword);
  }

  /** The text in lower case if this is a word, otherwise empty. */
  public String keyword() {
    return kind == Kind.WORD ? Names.fold(text) : "";
  }

  /** Whether this could name something: SQLite takes even a string for a name. */
  public boolean canBeName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME || kind == Kind.STRING;
  }

  /** The text without its quotes. */
  public String name() {
    String quote = text.substring(0, 1);
    if (text.length() < 2 || !"\"'`[".contains(quote)) {
      return text;
    }
    String inside = text.substring(1, text.length() - 1);
    return quote.equals("[") ? inside : inside.replace(quote + quote, quote);
  }

  /** How this token changes the depth of parentheses. */
  public int nesting() {
    return is("(") ? 1 : is(")") ? -1 : 0;
  }

  /** As {@link #nesting}, for the brackets of an array. */
  public int bracketNesting() {
    return is("[") ? 1 : is("]") ? -1 : 0;
  }
}
