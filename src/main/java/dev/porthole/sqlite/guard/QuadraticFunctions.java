package dev.porthole.sqlite.guard;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.ffi.NativeValue;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the built-in functions whose time is the product of two arguments' lengths. SQLite cannot
 * interrupt a function, so one call could run for hours, and hold its locks.
 *
 * <p>A bounded function estimates the work, and then has the built-in do it on a second connection.
 * That costs time for each row, so a function is left alone while it is given only short constants.
 */
final class QuadraticFunctions implements AutoCloseable {
  private static final int LIMIT_PATTERN_LENGTH = 8;
  private static final String TOO_LARGE =
      "() cannot be stopped once it runs, and would take too long";

  /** The bytes that instr and replace may compare. memcmp does that many in about half a second. */
  private static final long MAX_COMPARED_BYTES = 5_000_000_000L;

  /**
   * One function.
   *
   * @param maxProduct of its first two arguments' sizes; the worst such call takes about a second
   */
  private record Limit(List<Integer> arities, long maxProduct) {}

  private static final Limit SEARCH = new Limit(List.of(2), 300_000_000);
  private static final Limit PATCH = new Limit(List.of(2), 30_000_000_000L);
  private static final Map<String, Limit> LIMITS =
      Map.of(
          "instr", new Limit(List.of(2), MAX_COMPARED_BYTES),
          "replace", new Limit(List.of(3), MAX_COMPARED_BYTES),
          "like", new Limit(List.of(2, 3), SEARCH.maxProduct()),
          "glob", SEARCH,
          "trim", SEARCH,
          "ltrim", SEARCH,
          "rtrim", SEARCH,
          "unhex", SEARCH,
          "json_patch", PATCH,
          "jsonb_patch", PATCH);

  private final Library library;
  private final Connection connection;
  private final BooleanSupplier mustStop;
  private final Set<String> bounded = new HashSet<>();
  private final Set<String> calledInStatement = new HashSet<>();
  private final Set<String> calledInDefinitions = new HashSet<>();
  private final Set<String> soundInDefinitions = new HashSet<>();
  private final List<Prepared> builtIns = new ArrayList<>();
  private @Nullable Connection second;
  private int parameterLength;
  private boolean patternsOnDemand;
  private boolean metLongPattern;

  QuadraticFunctions(Library library, Connection connection, BooleanSupplier mustStop) {
    this.library = library;
    this.connection = connection;
    this.mustStop = mustStop;
  }

  /**
   * Runs work that can be repeated. LIKE and GLOB then need no bound until a pattern proves long,
   * because SQLite itself can refuse those. That keeps joins on a computed pattern quick.
   */
  <T> T boundingPatternsOnDemand(Supplier<T> work) {
    patternsOnDemand = true;
    connection.limit(LIMIT_PATTERN_LENGTH, ShortArguments.MAX_LENGTH);
    connection.onError(error -> metLongPattern |= error.reason().endsWith("pattern too complex"));
    try {
      T result = work.get();
      if (!metLongPattern) {
        return result;
      }
    } catch (RuntimeException e) {
      if (!metLongPattern) {
        throw e;
      }
    }
    ShortArguments.OPERATORS.forEach(this::bound);
    return work.get();
  }

  void willBind(Query query) {
    for (Collection<Value> values : List.of(query.positional(), query.named().values())) {
      for (Value value : values) {
        int length =
            value instanceof Value.Blob blob ? blob.head().remaining() : value.asText().length();
        parameterLength = Math.max(parameterLength, length);
      }
    }
  }

  /** Hears each of the authorizer's questions. */
  void observe(Access access) {
    if (access.action() == Access.Action.FUNCTION) {
      String name = Names.fold(access.detail());
      boolean limited =
          bounded.contains(name) || (patternsOnDemand && ShortArguments.OPERATORS.contains(name));
      if (LIMITS.containsKey(name) && !limited) {
        calledInStatement.add(name);
        if (!access.via().isEmpty()) {
          calledInDefinitions.add(name);
        }
      }
    }
  }

  /** For the statement that was just compiled. If true, it must be compiled again. */
  boolean boundIfNeeded(String sql) {
    if (calledInStatement.isEmpty()) {
      return false;
    }
    ShortArguments arguments = new ShortArguments(sql, parameterLength);
    List<String> unsound =
        List.copyOf(calledInStatement).stream()
            .filter(name -> !arguments.inEveryCallOf(name) || !isSoundInDefinitions(name))
            .toList();
    calledInStatement.clear();
    calledInDefinitions.clear();
    unsound.forEach(this::bound);
    return !unsound.isEmpty();
  }

  /** The authorizer names a WITH in place of the view that holds it, so all views are read. */
  private boolean isSoundInDefinitions(String name) {
    if (!calledInDefinitions.contains(name) || soundInDefinitions.contains(name)) {
      return true;
    }
    for (String schema : texts("PRAGMA database_list", 1)) {
      String select =
          "SELECT sql FROM "
              + Names.quote(schema)
              + ".sqlite_master WHERE type IN ('view', 'trigger')";
      for (String sql : texts(select, 0)) {
        if (Names.fold(sql).contains(name) && !new ShortArguments(sql, 0).inEveryCallOf(name)) {
          return false;
        }
      }
    }
    soundInDefinitions.add(name);
    return true;
  }

  private List<String> texts(String sql, int column) {
    List<String> texts = new ArrayList<>();
    try (Prepared statement = connection.prepare(sql)) {
      while (statement.step()) {
        texts.add(statement.column(column).text());
      }
    }
    return texts;
  }

  private void bound(String name) {
    Limit limit = requireNonNull(LIMITS.get(name));
    String encoding = texts("PRAGMA main.encoding", 0).getFirst();
    // A blob is read as text in the database's encoding, but a bound one as UTF-8.
    String argument =
        encoding.equals("UTF-8")
            ? "?N"
            : "iif(typeof(?N) = 'blob', coalesce(substr(?N, 1), x''), ?N)";
    for (int arity : limit.arities()) {
      String arguments =
          IntStream.rangeClosed(1, arity)
              .mapToObj(n -> argument.replace("N", String.valueOf(n)))
              .collect(joining(", "));
      Prepared builtIn = second(encoding).prepare("SELECT " + name + "(" + arguments + ")");
      builtIns.add(builtIn);
      connection.hooks().createFunction(name, arity, values -> call(name, limit, builtIn, values));
    }
    bounded.add(name);
  }

  private Connection second(String encoding) {
    if (second == null) {
      second = new Connection(library, ":memory:", Connection.READ_WRITE);
      second.limit(Connection.LIMIT_LENGTH, GuardedConnection.LONGEST_VALUE);

      second.prepare("PRAGMA encoding = " + Names.literal(encoding)).close();
    }
    return second;
  }

  private NativeValue call(String name, Limit limit, Prepared builtIn, List<NativeValue> values) {
    builtIn.reset();
    // Before a size is asked for, which can convert a value.
    for (int i = 0; i < values.size(); i++) {
      builtIn.bindValue(i + 1, values.get(i));
    }
    long first = values.get(0).size();
    long other = values.get(1).size();
    if (first * other > limit.maxProduct()
        && Math.min(first, other) > ShortArguments.MAX_LENGTH
        && !isQuick(name, values.get(0).blob(), values.get(1).blob())) {
      throw new IllegalArgumentException(
          name + TOO_LARGE + " on values of " + first + " and " + other + " bytes.");
    }
    if (first + other > Short.MAX_VALUE && mustStop.getAsBoolean()) {
      throw new IllegalStateException("interrupted");
    }
    builtIn.step();
    return builtIn.column(0);
  }

  /** Most large arguments are harmless: a search is slow only where it keeps matching in part. */
  private boolean isQuick(String name, ByteBuffer first, ByteBuffer other) {
    return (name.equals("instr") || name.equals("replace"))
        && comparedBytes(first, other) <= MAX_COMPARED_BYTES;
  }

  private long comparedBytes(ByteBuffer text, ByteBuffer sought) {
    int length = sought.remaining();
    long compared = 0;
    for (int at = 0; at + length <= text.limit() && compared <= MAX_COMPARED_BYTES; at++) {
      if (text.get(at) == sought.get(0)) {
        int mismatch = text.slice(at, length).mismatch(sought);
        compared += mismatch < 0 ? length : mismatch;
        at += mismatch < 0 ? length - 1 : 0;
        if (mustStop.getAsBoolean()) {
          throw new IllegalStateException("interrupted");
        }
      }
    }
    return compared;
  }

  /** The failure, if the error is that of a call which was refused. */
  Optional<Failure> refusal(SqliteException error) {
    return Optional.of(error.reason())
        .filter(reason -> bounded.stream().anyMatch(name -> reason.startsWith(name + TOO_LARGE)))
        .map(reason -> Failure.tooLarge(reason + " Shorten one of them with substr()."));
  }

  @Override
  public void close() {
    builtIns.forEach(Prepared::close);
    if (second != null) {
      second.close();
    }
  }
}
