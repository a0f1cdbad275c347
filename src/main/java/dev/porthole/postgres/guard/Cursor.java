package dev.porthole.postgres.guard;

import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.postgres.wire.Batch;
import dev.porthole.postgres.wire.ServerError;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.postgresql.core.Oid;

/** A running statement's rows, fetched in batches that grow while the rows are small. */
public final class Cursor implements Rows {
  /** Enough to finish a one-row result, and to see how wide rows are. */
  static final int FIRST_ROWS = 2;

  /** With the first two, a default page and the row that shows whether more follow. */
  private static final int SECOND_ROWS = 49;

  private static final int MAX_ROWS = 5_000;
  private static final int BATCH_BYTES = 4 << 20;
  private static final String MONEY_SCALE = "SELECT pg_catalog.scale(0::pg_catalog.money::numeric)";

  private final Transaction transaction;
  private final Function<ServerError, String> mistake;
  private final Function<Batch, List<String>> notes;
  private final List<String> columns;
  private final List<Long> types;
  private Batch batch;
  private int row = -1;
  private long fetched;
  private int widest = 1;
  private Optional<String> partNote = Optional.empty();
  private boolean closed;
  private int moneyScale = -1;

  /** How long the last batch took to come. */
  private long batchNanos;

  Cursor(
      Transaction transaction,
      Batch first,
      long firstNanos,
      Function<ServerError, String> mistake,
      Function<Batch, List<String>> notes) {
    this.notes = notes;
    this.transaction = transaction;
    this.batch = first;
    this.batchNanos = firstNanos;
    this.mistake = mistake;
    columns = first.columns();
    types = first.types();
  }

  /** Adds a note for a reader that stops before the last row. */
  public void noteIfReadInPart(String note) {
    partNote = Optional.of(note);
  }

  /** How many rows have come from the server so far. */
  public long received() {
    return fetched + batch.size();
  }

  /** How many rows a write changed, or returned in all. It is the last thing to ask. */
  public long total() {
    return columns.isEmpty()
        ? batch.changed()
        : received() + (batch.hasMore() ? transaction.skip(batch) : 0);
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    if (row + 1 == batch.size() && batch.hasMore()) {
      fetched += batch.size();
      widest = Math.max(widest, batch.widest());
      int wanted = Math.clamp(fetched - 1, SECOND_ROWS, MAX_ROWS);
      // Slow rows come in small batches, or an export that advances would seem to have stalled.
      long inTime =
          transaction.deadline().untilStalled().toNanos() / 4 / (1 + batchNanos / batch.size());
      long start = System.nanoTime();
      batch =
          transaction.fetch(
              batch, Math.clamp(Math.min(BATCH_BYTES / widest, inTime), 1, wanted), mistake);
      batchNanos = System.nanoTime() - start;
      row = -1;
    }
    row = Math.min(row + 1, batch.size());
    return row < batch.size();
  }

  @Override
  public Value value(int column, int maxChars) {
    return batch.value(row, column, maxChars);
  }

  /** The text of money follows lc_monetary, which also fixes how many of its digits are cents. */
  @Override
  public Value plainValue(int column, int maxChars) {
    Value value = value(column, maxChars);
    if (types.get(column) != Oid.MONEY || !(value instanceof Value.Text(String text, _, _))) {
      return value;
    }
    if (moneyScale < 0) {
      moneyScale = (int) transaction.value(MONEY_SCALE).asLong();
    }
    BigDecimal amount = new BigDecimal(text.replaceAll("\\D", "")).movePointLeft(moneyScale);
    boolean negative = text.contains("-") || text.contains("(");
    return new Value.Decimal((negative ? amount.negate() : amount).toPlainString());
  }

  @Override
  public Optional<Boolean> isTemporal(int column) {
    long type = types.get(column);
    return Optional.of(type == Oid.DATE || type == Oid.TIMESTAMP || type == Oid.TIMESTAMPTZ);
  }

  @Override
  public List<String> notes() {
    return Stream.concat(
            notes.apply(batch).stream(), partNote.filter(_ -> row < batch.size()).stream())
        .toList();
  }

  /** The transaction's next statement drops the portal. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      transaction.cursorClosed();
    }
  }
}
