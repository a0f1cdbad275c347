package dev.porthole.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Server;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What {@link Session} promises to the tools. */
interface SessionContract extends EngineFixture {
  @Test
  default void tablesComeInOrderWithTheirKeys() {
    List<Table> tables = inSession(serve(shop()), Session::tables);
    assertThat(tables).extracting(Table::name).containsExactly("customers", "orders", "paid");
    assertThat(tables)
        .extracting(Table::kind)
        .containsExactly(Table.Kind.TABLE, Table.Kind.TABLE, Table.Kind.VIEW);
    Table customers = tables.getFirst();
    assertThat(customers.primaryKey()).containsExactly("id");
    assertThat(customers.column("NAME").orElseThrow().notNull()).isTrue();
    assertThat(customers.column("country").orElseThrow().defaultValue()).startsWith("'FR'");
    assertThat(customers.indexes())
        .containsExactly(new Index("", true, false, List.of("name"), "(name)", ""));
    assertThat(tables.get(1).foreignKeys())
        .containsExactly(
            new ForeignKey(List.of("customer_id"), "customers", List.of("id"), onDelete()));
    assertThat(tables.get(1).indexes()).extracting(Index::definition).contains("(status)");
  }

  @Test
  default void aTableIsFoundInAnyLetterCase() {
    Server server = serve(awkward());
    Optional<Table> found = inSession(server, session -> session.table("BOB'S"));
    assertThat(found.orElseThrow().primaryKey()).containsExactly("b", "a");
    assertThat(this.<Optional<Table>>inSession(server, session -> session.table("bob"))).isEmpty();
  }

  @Test
  default void smallTablesAreCountedExactly() {
    List<RowCount> counts = inSession(serve(shop()), session -> session.count(session.tables()));
    assertThat(counts)
        .containsExactly(RowCount.exactly(3), RowCount.exactly(3), RowCount.exactly(1));
  }

  @Test
  default void aSampleSpansTheTableOrHoldsAllOfIt() {
    Server server = serve(numbers(20_000));
    assertThat(sample(server, 20_000)).containsExactly(20_000L, 1L, 20_000L);
    List<Long> part = sample(server, 1_000);
    assertThat(part.get(0)).isBetween(500L, 2_000L);
    assertThat(part.get(1)).isLessThan(2_000L);
    assertThat(part.get(2)).isGreaterThan(18_000L);
  }

  private List<Long> sample(Server server, int rows) {
    return inSession(
        server,
        session -> {
          String sample = session.sample(session.table("t").orElseThrow(), List.of("id"), rows);
          return session
              .query(new Query("SELECT count(*), min(id), max(id) FROM " + sample + " s"))
              .all()
              .getFirst()
              .stream()
              .map(Value::asLong)
              .toList();
        });
  }

  @Test
  default void theColumnsReadAreFoundThroughViewsAndAliases() {
    assumeFeature(Feature.COLUMNS_READ);
    Server server = serve(shop());
    assertThat(columnsRead(server, "SELECT sum(total) FROM paid").get("orders"))
        .contains("total", "status")
        .doesNotContain("customer_id");
    assertThat(
            columnsRead(
                server,
                "SELECT c.name, count(*) FROM customers c JOIN orders o ON o.customer_id = c.id"
                    + " GROUP BY 1"))
        .isEqualTo(Map.of("customers", Set.of("name", "id"), "orders", Set.of("customer_id")));
  }

  private Map<String, Set<String>> columnsRead(Server server, String sql) {
    return inSession(server, session -> session.columnsRead(new Query(sql)));
  }

  @Test
  default void theDataVersionMovesWithTheData() {
    Server server = serve(shop());
    Object before = inSession(server, Session::dataVersion);
    database("UPDATE orders SET total = 1");
    assertThat(this.<Object>inSession(server, Session::dataVersion)).isNotEqualTo(before);
  }

  @Test
  default void aSessionOutlivesASliceThatRanOutAndAnError() {
    List<List<Value>> rows =
        inSession(
            serve(shop()),
            session -> {
              assertThat(
                      session.within(
                          Duration.ofMillis(30), () -> session.query(new Query(endless())).all()))
                  .isEmpty();
              assertThatThrownBy(() -> session.query(new Query("SELECT nothing_here")))
                  .isInstanceOf(Failure.class);
              return session
                  .within(
                      Duration.ofMinutes(1),
                      () -> session.query(new Query("SELECT count(*) FROM orders")).all())
                  .orElseThrow();
            });
    assertThat(rows).containsExactly(List.of(new Value.Int(3)));
  }
}
