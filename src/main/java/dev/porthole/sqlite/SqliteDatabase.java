package dev.porthole.sqlite;

import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Engine;
import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.Written;
import dev.porthole.database.schema.Table;
import dev.porthole.policy.Policy;
import dev.porthole.policy.Pseudonyms;
import dev.porthole.sql.Dialect;
import dev.porthole.sqlite.catalog.Learnt;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.ReadGuard;
import dev.porthole.sqlite.policy.Exposure;
import dev.porthole.sqlite.snapshot.SnapshotRead;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.sqlite.write.Writes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A SQLite database. Every call gets a fresh connection, so nothing goes stale or stays locked. */
final class SqliteDatabase implements Database {

  private final Supplier<Library> library;
  private final Storage storage;
  private final Supplier<Policy> policy;
  private final Consumer<List<Table>> approve;
  private final Writes writes;
  private final Runnable provide;
  private final Pseudonyms pseudonyms;
  private volatile Learnt learnt = new Learnt();
  private volatile @Nullable Exposure exposure;

  SqliteDatabase(
      Supplier<Library> library,
      Storage storage,
      Supplier<Policy> policy,
      Consumer<List<Table>> approve,
      Pseudonyms pseudonyms,
      Writes writes,
      Runnable provide) {
    this.pseudonyms = pseudonyms;
    this.library = library;
    this.storage = storage;
    this.policy = policy;
    this.approve = approve;
    this.writes = writes;
    this.provide = provide;
  }

  @Override
  public Dialect dialect() {
    return Dialect.SQLITE;
  }

  @Override
  public <T> T read(Deadline deadline, Function<Session, T> work) {
    return read(deadline, Map.of(), work);
  }

  @Override
  public <T> T read(Deadline deadline, Map<String, Database> attached, Function<Session, T> work) {
    provide.run();
    Map<String, Storage> others = new LinkedHashMap<>();
    attached.forEach((name, other) -> others.put(name, attachable(other)));
    return new SnapshotRead(library.get(), storage, others, deadline, () -> learnt = new Learnt())
        .run(
            (guard, version) ->
                guard.connection().repeatable(() -> readOnce(guard, version, work)));
  }

  private Storage attachable(Database other) {
    if (!(other instanceof SqliteDatabase sqlite)) {
      throw Engine.Capability.ATTACH.refusal(other.dialect());
    }
    if (!policy.get().isEmpty() || !sqlite.policy.get().isEmpty()) {
      throw Failure.blocked(
          "attach is not allowed where a database is under an access policy. Query each on its"
              + " own.");
    }
    sqlite.provide.run();
    return sqlite.storage;
  }

  private <T> T readOnce(ReadGuard guard, Object version, Function<Session, T> work) {
    SqliteSession session =
        new SqliteSession(guard, learnt, version, guard.connection().deadline());
    try {
      Policy rules = policy.get();
      return work.apply(rules.isEmpty() ? session : screened(session, guard, rules));
    } catch (SqliteException e) {
      throw guard.connection().failure(e, SqliteException::reason);
    }
  }

  private Session screened(SqliteSession session, ReadGuard guard, Policy rules) {
    Exposure known = exposure;
    if (known == null || !known.isOf(session.catalog(), rules)) {
      approve.accept(session.tables());
      known = new Exposure(guard, session.catalog(), rules);
      exposure = known;
    }
    return new PolicySession(session, guard, known, pseudonyms);
  }

  @Override
  public Written write(Write write, Deadline deadline) {
    requireNoPolicy();
    return writes.run(storage, write, deadline);
  }

  @Override
  public Written undo(String changeId, Deadline deadline) {
    requireNoPolicy();
    return writes.undo(storage, changeId, deadline);
  }

  private void requireNoPolicy() {
    if (!policy.get().isEmpty()) {
      throw Failure.blocked(
          "a database under an access policy (--hide, --mask, --only) is read-only.");
    }
  }

  @Override
  public void close() {
    storage.close();
  }
}
