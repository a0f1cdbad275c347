package dev.porthole.policy;

/** What happens to a column, from the weakest protection to the strongest. */
public enum Protection {
  NONE,
  PSEUDONYM,
  MASK,
  HIDE
}
