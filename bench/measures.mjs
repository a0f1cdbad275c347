// Figures read off samples and, on Linux, off running processes.
import { readFileSync } from "node:fs";

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** VmRSS is the resident memory now, and VmHWM its peak. */
export function megabytes(pid, field) {
  return readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s+(\\d+)`)[1] / 1024;
}
