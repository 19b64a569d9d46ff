import { uniformAt, type Random } from '@graphd/nn';
import * as tf from '@tensorflow/tfjs-core';

export interface Sampling {
  /** Divides the scores. 0 always takes the best word (greedy). @defaultValue 0 */
  readonly temperature?: number;
  /** Draws among this many best words; 0 for all. @defaultValue 0 */
  readonly topK?: number;
  /** Draws among the fewest best words that hold this much probability (Holtzman et al. 2020). @defaultValue 1 */
  readonly topP?: number;
  /** Added to the score of each word that is among the `topK` best, before the draw. */
  readonly bonus?: (id: number) => number;
  /**
   * A word that keeps its own chance while it is among the `topK` best. The scores must then be true log-probabilities.
   * A low temperature or `topK` favours whatever is likelier than each of many alternatives, such as an end mark, and
   * so cuts sequences short.
   */
  readonly untempered?: number;
}

/** Words that may come next. Scores are log-probabilities, up to a constant. */
export interface Candidates {
  readonly ids: ArrayLike<number>;
  readonly scores: ArrayLike<number>;
}

export function checkSampling({ temperature = 0, topK = 0, topP = 1 }: Sampling): void {
  if (!(temperature >= 0 && temperature < Infinity))
    throw new RangeError(`temperature is ${temperature}; give 0 or more.`);
  if (!(Number.isInteger(topK) && topK >= 0))
    throw new RangeError(`topK is ${topK}; give a whole number, or 0 for all.`);
  if (!(topP > 0 && topP <= 1)) throw new RangeError(`topP is ${topP}; give more than 0, and at most 1.`);
}

/** How many of the best words a draw can depend on. */
export function reach({ temperature = 0, topK = 0 }: Sampling): number {
  return temperature === 0 ? 1 : topK || Infinity;
}

/** The `count` highest columns of each row of `scores`, [B, V]. The rest never leave the backend. */
export async function topCandidates(scores: tf.Tensor2D, count: number): Promise<Candidates[]> {
  const [rows, columns] = scores.shape;
  const width = Math.min(count, columns);
  const top = width < columns ? tf.topk(scores, width) : undefined;
  try {
    const [values, indices] = await Promise.all([(top?.values ?? scores).data(), top?.indices.data()]);
    const every = top ? [] : Int32Array.from({ length: columns }, (_, id) => id);
    return Array.from({ length: rows }, (_, row) => ({
      ids: indices?.subarray(row * width, (row + 1) * width) ?? every,
      scores: values.subarray(row * width, (row + 1) * width),
    }));
  } finally {
    tf.dispose([top?.values, top?.indices]);
  }
}

/** The softmax of the scores at a temperature. */
function chancesOf(scores: readonly number[], temperature: number): number[] {
  const best = scores.reduce((most, score) => Math.max(most, score));
  const masses = scores.map((score) => Math.exp((score - best) / temperature));
  const total = masses.reduce((sum, mass) => sum + mass);
  return masses.map((mass) => mass / total);
}

/** The places of the fewest chances that add up to `topP`. */
function nucleus(chances: readonly number[], topP: number): number[] {
  // Chances this small cannot add up to what is left out, so they need no sorting.
  const least = (1 - topP) / chances.length;
  const places = [...chances.keys()].filter((i) => chances[i] >= least).sort((a, b) => chances[b] - chances[a]);
  let mass = 0;
  return places.filter((i) => (mass += chances[i]) - chances[i] < topP);
}

/** The places of the `count` best candidates that are not ruled out, best first. All of them, unsorted, for Infinity. */
function bestPlaces(ids: ArrayLike<number>, scores: Float64Array, count: number): number[] {
  const places: number[] = [];
  for (let i = 0; i < ids.length; i++) {
    if (Number.isNaN(scores[i])) throw new Error('A word has a score of NaN, so the weights are not usable.');
    if (scores[i] > -Infinity) places.push(i);
  }
  return count < Infinity ? places.sort((a, b) => scores[b] - scores[a] || ids[a] - ids[b]).slice(0, count) : places;
}

/**
 * Draws up to `count` different words, after taking `penalties` from the scores, and gives their places among the
 * candidates. At temperature 0 they are the best. Each word's luck depends on `key` and its id alone, so a small change to
 * the scores seldom changes what is drawn.
 */
export function drawPlaces(
  { ids, scores }: Candidates,
  sampling: Sampling,
  key: number,
  count: number,
  penalties?: ReadonlyMap<number, number>,
): number[] {
  const { temperature = 0, topP = 1, bonus, untempered } = sampling;
  const adjusted = new Float64Array(ids.length);
  for (let i = 0; i < ids.length; i++) adjusted[i] = scores[i] - (penalties?.get(ids[i]) ?? 0);
  const order = bestPlaces(ids, adjusted, temperature === 0 ? count : reach(sampling));
  if (temperature === 0 || order.length === 0) return order;

  const kept = order.findIndex((i) => ids[i] === untempered);
  if (kept >= 0) {
    const [place] = order.splice(kept, 1);
    if (order.length === 0 || uniformAt(key, ids[place]) < Math.exp(adjusted[place])) return [place];
  }
  const favoured = order.map((i) => adjusted[i] + (bonus?.(ids[i]) ?? 0));
  const chances = chancesOf(favoured, temperature);
  const places = topP < 1 ? nucleus(chances, topP) : [...chances.keys()];
  // In a race of exponential clocks, each word comes first as often as its chance.
  const speeds = chances.map((chance, place) => chance / -Math.log(uniformAt(key, ids[order[place]])));
  const drawn: number[] = [];
  while (drawn.length < count && places.length > 0) {
    const first = places.reduce((best, place, at) => (speeds[place] > speeds[places[best]] ? at : best), 0);
    drawn.push(order[places.splice(first, 1)[0]]);
  }
  return drawn;
}

/** Draws one word, after taking `penalties` from the scores. Undefined if every candidate is ruled out. */
export function chooseWord(
  candidates: Candidates,
  sampling: Sampling,
  random: Random,
  penalties?: ReadonlyMap<number, number>,
): number | undefined {
  const [place] = drawPlaces(candidates, sampling, random.key(), 1, penalties);
  return candidates.ids[place];
}
