// Which pairs of tokens the training stories have, and which runs of four they have often. It is kept as Bloom filters
// (Bloom 1970), so it holds no text, never misses a phrase, and takes about one unseen phrase in nine for a seen one.
import { mixKey } from '@graphd/nn';

const BITS_PER_KEY = 4.5;
const PROBES = 3;
/** A run of four is a stock phrase from this count up. Each doubling of its count has a key of its own. */
const STOCK = 4;
const MOST_COUNTED = 128;

/** Of the `length` ids that end at `last`. */
function keyOf(ids: readonly number[], last: number, length: number): number {
  let key = length;
  for (let i = last - length + 1; i <= last; i++) key = mixKey(key, ids[i]);
  return key;
}

const bitOf = (page: Uint8Array, key: number, probe: number): number => (mixKey(key, probe) >>> 0) % (8 * page.length);

function pageOf(keys: ReadonlySet<number>): Uint8Array {
  const page = new Uint8Array(Math.max(1024, Math.ceil((keys.size * BITS_PER_KEY) / 8)));
  for (const key of keys) {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(page, key, probe);
      page[bit >>> 3] |= 1 << (bit & 7);
    }
  }
  return page;
}

export class Phrasebook {
  /** @param pages a filter for each corpus that the model has trained on */
  constructor(private readonly pages: readonly Uint8Array[] = []) {}

  static fromJSON(pages: readonly string[]): Phrasebook {
    return new Phrasebook(pages.map((page) => Uint8Array.from(atob(page), (byte) => byte.charCodeAt(0))));
  }

  get isEmpty(): boolean {
    return this.pages.length === 0;
  }

  /** This and the phrases of more stories, each one list of ids. */
  extend(stories: readonly (readonly number[])[]): Phrasebook {
    // With four counters to a token, two runs seldom share one.
    const counts = new Uint8Array(4 * stories.reduce((sum, { length }) => sum + length, 1024));
    const keys = new Set<number>();
    for (const ids of stories) {
      for (let last = 1; last < ids.length; last++) {
        keys.add(keyOf(ids, last, 2));
        if (last < 3) continue;
        const key = keyOf(ids, last, 4);
        const counter = (key >>> 0) % counts.length;
        if (counts[counter] < MOST_COUNTED) counts[counter]++;
        for (let level = STOCK; level <= counts[counter]; level *= 2) keys.add(mixKey(key, level));
      }
    }
    return new Phrasebook([...this.pages, pageOf(keys)]);
  }

  hasPair(first: number, second: number): boolean {
    return this.has(keyOf([first, second], 1, 2));
  }

  /** How often the last four of these ids were seen, rounded down to a power of two from 4 to 128; or else 0. */
  stockCount(ids: readonly number[]): number {
    if (ids.length < 4) return 0;
    const key = keyOf(ids, ids.length - 1, 4);
    let count = 0;
    for (let level = STOCK; level <= MOST_COUNTED && this.has(mixKey(key, level)); level *= 2) count = level;
    return count;
  }

  toJSON(): string[] {
    return this.pages.map((page) => btoa(Array.from(page, (byte) => String.fromCharCode(byte)).join('')));
  }

  private has(key: number): boolean {
    return this.pages.some((page) => {
      for (let probe = 0; probe < PROBES; probe++) {
        const bit = bitOf(page, key, probe);
        if (!(page[bit >>> 3] & (1 << (bit & 7)))) return false;
      }
      return true;
    });
  }
}
