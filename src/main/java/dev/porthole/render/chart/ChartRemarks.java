package dev.porthole.render.chart;

import java.util.ArrayList;
import java.util.List;

/** Each way in which a picture differs from its rows. */
final class ChartRemarks {
  /** For the answer. */
  final List<String> notes = new ArrayList<>();

  /** For the picture itself, which may be passed on without the answer. */
  final List<String> captions = new ArrayList<>();

  void note(String text) {
    notes.add(text);
  }

  /** Says something in both places, and more in the answer. */
  void caption(String text, String advice) {
    captions.add(text + ".");
    notes.add(text + "." + (advice.isEmpty() ? "" : " " + advice));
  }
}
