package dev.porthole.database.change;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.sql.Statement;
import java.util.function.Supplier;

/**
 * One statement of a change.
 *
 * @param number from 1 in a script, or {@link #ALONE}
 */
public record WriteStep(int number, Query query, Statement statement) {
  public static final int ALONE = 0;

  public boolean isRead() {
    return statement.kind() == Statement.Kind.READ;
  }

  public boolean isSchemaChange() {
    return statement.kind() == Statement.Kind.SCHEMA_CHANGE;
  }

  /** Does work whose failure names this step. */
  public void run(Runnable work) {
    naming(
        number,
        () -> {
          work.run();
          return true;
        });
  }

  /** Does work whose failure names the step of this number. */
  public static <T> T naming(int number, Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure e) {
      throw new Failure(e.kind(), prefix(number) + e.reason());
    }
  }

  /** What stands before a message about the step of this number. */
  public static String prefix(int number) {
    return number == ALONE ? "" : "step " + number + ": ";
  }
}
