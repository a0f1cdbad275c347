package dev.porthole.render;

import dev.porthole.database.Failure;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;

/** How many characters an answer may hold, and what is dropped to keep within them. */
public record Budget(int characters) {
  private static final int MIN_CELL_LENGTH = 8;

  /** A page that stays well-formed at any budget: it loses rows, then long text, then columns. */
  public List<String> fit(Page page, Format format) {
    Function<Page, List<String>> write = some -> format.write(some.admittingChanges());
    List<String> whole = write.apply(page);
    if (holds(whole)) {
      return whole;
    }
    Page brief = page.withNotes(briefly(page.notes()));
    Page single = brief.firstRows(Math.min(1, page.rows().size()));
    IntFunction<List<String>> columns =
        count -> write.apply(single.cutTo(MIN_CELL_LENGTH).firstColumns(count));
    String none = "not even one value fits in " + characters + " characters.";
    return largest(1, page.rows().size(), count -> write.apply(brief.firstRows(count)))
        .or(() -> largest(MIN_CELL_LENGTH, characters, max -> write.apply(single.cutTo(max))))
        .or(() -> largest(1, page.columns().size() - 1, columns))
        .orElseThrow(() -> Failure.tooLarge(none + " Raise --max-output-chars."));
  }

  /**
   * The blocks for the largest number in a range that fits, where more never makes them shorter.
   */
  public Optional<List<String>> largest(int least, int most, IntFunction<List<String>> write) {
    Optional<List<String>> best = Optional.empty();
    int low = least;
    int high = most;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      List<String> blocks = write.apply(middle);
      if (holds(blocks)) {
        best = Optional.of(blocks);
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return best;
  }

  /** Whether the blocks fit, counting a line break between each two. */
  public boolean holds(List<String> blocks) {
    return blocks.stream().mapToLong(block -> block.length() + 1L).sum() - 1 <= characters;
  }

  /** The last resort for prose: its start, and word of the cut. */
  public String cut(String text) {
    if (text.length() <= characters) {
      return text;
    }
    String mark = "… (cut at --max-output-chars; ask for less)";
    return start(text, characters - mark.length()) + mark;
  }

  /** Notes may take a third of the budget, so that they never crowd out every row. */
  private List<String> briefly(List<String> notes) {
    int each = characters / 3 / Math.max(1, notes.size());
    return notes.stream()
        .map(note -> note.length() <= each ? note : start(note, each) + "…")
        .toList();
  }

  private static String start(String text, int length) {
    int end = Math.max(0, length);
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) && end > 0 ? end - 1 : end);
  }
}
