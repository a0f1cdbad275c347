package dev.porthole.sqlite.storage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WalReadThrottleTest {
  private static final long LARGE = WalReadThrottle.LARGE_WAL_BYTES;

  @Test
  void onlyALargeWalThatKeepsGrowingHoldsReadersBack() {
    WalReadThrottle pause = new WalReadThrottle();
    assertThat(pause.holdsBackReaders(2 * LARGE)).isFalse();
    assertThat(pause.holdsBackReaders(2 * LARGE)).isFalse();
    assertThat(pause.holdsBackReaders(1)).isFalse();
    assertThat(pause.holdsBackReaders(LARGE)).isFalse();
    assertThat(pause.holdsBackReaders(LARGE + 1)).isTrue();
  }
}
