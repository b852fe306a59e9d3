const scales = [1, 0.7, 0.5, 0.35];
const slowMs = 50;
const quickMs = 18;
/** How long the pictures must have been slow, or quick, before the scale changes. */
const slowForMs = 400;
const quickForMs = 4000;

/** Trades pixels for pace while the picture moves on a slow machine. A still one is always sharp. */
export class Sharpness {
  private level = 0;
  private lastMs?: number;
  private slowMs = 0;
  private quickMs = 0;

  /** The share of the screen's resolution at which to draw this picture. */
  next(isMoving: boolean): number {
    const nowMs = performance.now();
    const tookMs = nowMs - (this.lastMs ?? nowMs);
    this.lastMs = isMoving ? nowMs : undefined;
    if (!isMoving) return 1;
    this.slowMs = tookMs > slowMs ? this.slowMs + Math.min(tookMs, slowForMs / 2) : 0;
    this.quickMs = tookMs < quickMs ? this.quickMs + tookMs : 0;
    if (this.slowMs >= slowForMs) this.shift(1);
    if (this.quickMs >= quickForMs) this.shift(-1);
    return scales[this.level] ?? 1;
  }

  private shift(levels: number): void {
    this.level = Math.min(Math.max(this.level + levels, 0), scales.length - 1);
    this.slowMs = this.quickMs = 0;
  }
}
