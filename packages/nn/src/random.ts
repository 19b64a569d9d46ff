/** The four 32-bit words of a generator's state. */
export type RandomState = readonly [number, number, number, number];

const rotate = (x: number, bits: number): number => (x << bits) | (x >>> (32 - bits));

/** Hashes text to a word in which every bit depends on every character. */
function hash(text: string, salt: number): number {
  let h = Math.imul(salt, 0x9e3779b9);
  for (let i = 0; i < text.length; i++) h = rotate(Math.imul(h ^ text.charCodeAt(i), 0x85ebca6b), 13);
  h = Math.imul(h ^ (h >>> 16), 0x7feb352d);
  h = Math.imul(h ^ (h >>> 15), 0x846ca68b);
  return h ^ (h >>> 16);
}

/** A seeded generator (Blackman and Vigna's xoshiro128**) that draws the same numbers on every backend. */
export class Random {
  private readonly words: Int32Array;

  /**
   * Each list of keys names a stream of its own. 0 is a seed like any other.
   * @example
   * new Random(seed, 'dropout', step).uniform();
   */
  constructor(...keys: readonly (number | string)[]) {
    const text = JSON.stringify(keys);
    this.words = Int32Array.from([1, 2, 3, 4], (salt) => hash(text, salt));
  }

  /** Read it to save the generator; set it to carry on from there. */
  get state(): RandomState {
    const [a, b, c, d] = this.words;
    return [a, b, c, d];
  }

  set state(state: RandomState) {
    this.words.set(state);
  }

  /** Uniform in [0, 1). */
  uniform(): number {
    const s = this.words;
    const result = Math.imul(rotate(Math.imul(s[1], 5), 7), 9);
    const shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate(s[3], 11);
    return (result >>> 0) / 2 ** 32;
  }

  /** Uniform over 0, 1, ..., `count` - 1. */
  integer(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /** A key for `mixKey` and `uniformAt`. */
  key(): number {
    return this.integer(2 ** 32) | 0;
  }

  /** `count` standard normal numbers, by the Box-Muller transform. */
  normals(count: number): Float32Array {
    const values = new Float32Array(count);
    for (let i = 0; i < count; i++) {
      values[i] = Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
    }
    return values;
  }

  /** A shuffled copy. */
  shuffle<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.integer(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}

/** Folds a whole number into a 32-bit key, with MurmurHash3's finaliser. Models store what it gives, so it must not change. */
export function mixKey(key: number, value: number): number {
  let mixed = key ^ Math.imul(value + 1, 0x9e3779b1);
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/** A draw in (0, 1) that depends on a key and a value alone, and not on what was drawn before. */
export const uniformAt = (key: number, value: number): number => ((mixKey(key, value) >>> 0) + 0.5) / 2 ** 32;
