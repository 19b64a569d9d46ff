// The largest numbers of each row. In a long row, one quick pass finds the few stretches that can hold them.
import type * as tf from '@tensorflow/tfjs-core';
import { sizeOf, type OnnxBackend, type Values } from '../backend';
import { cachedSession } from '../ort/session';
import type { Kernel } from './kernel';

const STRETCH = 64;
/** The search pays if a row has this many stretches for each number wanted. */
const STRETCHES_PER_RESULT = 3;

/** The best `k` offers so far, in order. Of equal ones, the first stays ahead. */
class Leaders {
  readonly values: Float32Array;
  readonly indices: Int32Array;

  constructor(k: number) {
    this.values = new Float32Array(k);
    this.indices = new Int32Array(k);
  }

  reset(): void {
    this.values.fill(-Infinity);
  }

  get last(): number {
    return this.values[this.values.length - 1];
  }

  /** Offers each number from `start` up to `end` that reaches `floor`. */
  offer(numbers: Values, start: number, end: number, floor: number): void {
    const { values, indices } = this;
    const last = values.length - 1;
    for (let i = start; i < end; i++) {
      const value = numbers[i];
      if (!(value >= floor && value > values[last])) continue;
      let place = last;
      for (; place > 0 && values[place - 1] < value; place--) {
        values[place] = values[place - 1];
        indices[place] = indices[place - 1];
      }
      values[place] = value;
      indices[place] = i;
    }
  }
}

/** Fills the results, unless some row has fewer than `k` numbers above -∞. Stretches take no notice of rows' ends. */
function searchStretches(backend: OnnxBackend, x: tf.TensorInfo, k: number, results: tf.TensorInfo[]): boolean {
  const length = x.shape.at(-1)!;
  const count = Math.floor(sizeOf(x.shape) / STRETCH);
  const maxima = backend.empty([count]);
  cachedSession('LargestInStretch', count * STRETCH, (g) =>
    g.op('ReduceMax', [g.input()], { axes: [1], keepdims: 0 }),
  ).run([backend.operand(x, [count, STRETCH])], [backend.operand(maxima)]);

  const [numbers, peaks, values, indices] = [x, maxima, ...results].map((tensor) => backend.values(tensor));
  const leaders = new Leaders(k);
  for (let start = 0, at = 0; start < numbers.length; start += length, at += k) {
    const end = start + length;
    const [first, last] = [Math.ceil(start / STRETCH), Math.floor(end / STRETCH)];
    leaders.reset();
    leaders.offer(peaks, first, last, -Infinity);
    const floor = leaders.last;

    leaders.reset();
    leaders.offer(numbers, start, first * STRETCH, floor);
    for (let i = first; i < last; i++) {
      if (peaks[i] < floor || peaks[i] < leaders.last) continue;
      leaders.offer(numbers, i * STRETCH, (i + 1) * STRETCH, floor);
    }
    leaders.offer(numbers, last * STRETCH, end, floor);
    if (leaders.last === -Infinity) return false;
    values.set(leaders.values, at);
    for (let i = 0; i < k; i++) indices[at + i] = leaders.indices[i] - start;
  }
  return true;
}

export const topKernels: Record<string, Kernel> = {
  TopK(backend, { x }, { k }: tf.TopKAttrs) {
    if (x.dtype !== 'float32' || k === 0) return undefined;
    const shape = x.shape.with(-1, k);
    const results = [backend.empty(shape), backend.empty(shape, 'int32')];
    const isLong = x.shape.at(-1)! >= k * STRETCH * STRETCHES_PER_RESULT;
    if (isLong && searchStretches(backend, x, k, results)) return results;

    cachedSession('TopK', sizeOf(x.shape), (g) => {
      const [values, indices] = g.ops('TopK', [g.input(), g.cast(g.input('int32'), 'int64')], 2);
      return [values, g.cast(indices, 'int32')];
    }).run(
      [backend.operand(x), backend.numbers([k], 'int32')],
      results.map((result) => backend.operand(result)),
    );
    return results;
  },
};
