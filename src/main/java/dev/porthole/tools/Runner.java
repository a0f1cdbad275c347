package dev.porthole.tools;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.source.Sources;
import dev.porthole.render.Budget;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Arguments;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Limits;
import dev.porthole.tools.call.Progress;
import dev.porthole.tools.call.Switches;
import dev.porthole.tools.call.Tool;
import dev.porthole.tools.call.Trace;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs every call: on a bounded worker, within the deadline and the budget, and into the log. */
public final class Runner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

  /** Time for a worker to give its own, more exact, answer before one is given for it. */
  private static final Duration GRACE = Duration.ofMillis(200);

  /** A call under way. Its answer always comes, and never as an exception. */
  public record Running(CompletableFuture<Answer> answer, Runnable cancel) {}

  private final Sources sources;
  private final Limits limits;
  private final Switches switches;
  private final @Nullable AuditLog log;
  private final Workers workers = new Workers();
  private final Set<Deadline> active = ConcurrentHashMap.newKeySet();

  public Runner(Sources sources, Limits limits, Switches switches, @Nullable Path auditLog) {
    this.sources = sources;
    this.limits = limits;
    this.switches = switches;
    this.log = auditLog == null ? null : new AuditLog(auditLog);
  }

  public Running start(
      Tool tool, Map<String, ? extends @Nullable Object> arguments, Progress progress) {
    return new Job(tool, arguments, progress, limits.budget()).start();
  }

  /** Reads a resource, which is whole whatever its size. */
  public Running start(SchemaResource resource) {
    return new Job(
            resource,
            Map.of("database", resource.database()),
            Progress.NONE,
            new Budget(Integer.MAX_VALUE))
        .start();
  }

  /** Cancels what still runs, and gives it a moment to roll back and clean up. */
  @Override
  public void close() {
    active.forEach(Deadline::cancel);
    workers.close();
  }

  /** One call, which is answered once: by its worker or, if that is stuck in C, from outside. */
  private final class Job {
    private final Tool tool;
    private final Definition definition;
    private final Map<String, ? extends @Nullable Object> given;
    private final Progress progress;
    private final Budget budget;
    private final Instant began = Instant.now();
    private final Deadline deadline = new Deadline(limits.timeout());
    private final Trace trace = new Trace();
    private final AtomicBoolean answered = new AtomicBoolean();
    private final CompletableFuture<Answer> answer = new CompletableFuture<>();

    Job(
        Tool tool,
        Map<String, ? extends @Nullable Object> given,
        Progress progress,
        Budget budget) {
      this.tool = tool;
      this.definition = tool.definition();
      this.given = given;
      this.progress = progress;
      this.budget = budget;
    }

    Running start() {
      Stream.of("sql", "query")
          .filter(name -> given.get(name) instanceof String)
          .findFirst()
          .ifPresent(name -> trace.sql(String.valueOf(given.get(name))));
      active.add(deadline);
      Deadline.Alarm late =
          deadline.whenLateBy(GRACE, () -> Thread.startVirtualThread(this::giveUp));
      Runnable work =
          () -> {
            try (Deadline.Alarm _ = late) {
              work();
            }
          };
      if (!workers.offer(work)) {
        late.close();
        fail(Failure.unavailable("the server is busy or shutting down. Try again shortly."));
      }
      return new Running(answer, deadline::cancel);
    }

    private void work() {
      try {
        deadline.check();
        Optional<String> flag = switches.missing(definition.effect());
        if (flag.isPresent()) {
          throw Failure.blocked(
              definition.name()
                  + " is switched off. The owner can start Porthole with "
                  + flag.get()
                  + ".");
        }
        if (log != null) {
          log.requireWritable();
        }
        finish(
            tool.run(
                new Call(
                    new Arguments(definition, given),
                    sources,
                    limits,
                    switches,
                    deadline,
                    progress,
                    trace)),
            "ok");
      } catch (Failure failure) {
        fail(failure);
      } catch (OutOfMemoryError | StackOverflowError e) {
        fail(
            Failure.tooLarge(
                "the call needs more memory than the server has. Ask for fewer or smaller"
                    + " values."));
      } catch (Throwable e) {
        LOG.error("{} failed", definition.name(), e);
        fail(
            Failure.unavailable(
                "a fault in Porthole ("
                    + e.getClass().getSimpleName()
                    + "). Its log has the details; please report it."));
      }
    }

    private void giveUp() {
      if (deadline.cancel()) {
        fail(deadline.failure());
      }
    }

    private void fail(Failure failure) {
      finish(Answer.of(failure), failure.kind().label().toLowerCase(Locale.ROOT));
    }

    private void finish(Answer result, String outcome) {
      if (answered.getAndSet(true)) {
        return;
      }
      Answer allowed = result;
      try {
        if (log != null) {
          log.append(began, definition.name(), trace, outcome);
        }
      } catch (Failure failure) {
        // What was saved must still be reported as saved.
        allowed =
            definition.effect() == Definition.Effect.READS || result.isError()
                ? Answer.of(failure)
                : result;
        LOG.error(failure.reason());
      }
      answer.complete(allowed.within(budget));
      active.remove(deadline);
    }
  }
}
