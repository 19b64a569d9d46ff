import type { Document } from '@graphd/hierarchical-rnn';
import type { Vocabulary } from '@graphd/text';
import type { Decoding } from '../config';
import { END } from '../data/lexicon';
import type { SentenceLinks } from '../data/links';

/** Which keywords a story's sentences are to use, and which of those wishes are the user's own. */
export interface Wishes {
  readonly plan: readonly number[];
  readonly links: readonly SentenceLinks[];
  /** The ids of the keywords that were given. */
  readonly givenKeywords: readonly (number | null)[];
  /** The links that a given graph adds to the planned one. */
  readonly givenLinks: readonly SentenceLinks[];
}

const STOPS = ['.', '!', '?'];

/**
 * Adds to `penalties` the cost of closing the sentence in hand without some of the keywords that the graph links to it.
 * It is paid at the stop: a draft that could write one and then not end would ramble on. So would one that could not
 * stop, which is why a given keyword is also lured in with a bonus.
 */
export function addMissPenalties(
  penalties: Map<number, number>,
  written: Document,
  { plan, links, givenKeywords, givenLinks }: Wishes,
  vocabulary: Vocabulary,
  { plannedMissPenalty, givenMissPenalty, givenBonus }: Decoding,
): void {
  const sentence = written.length - 1;
  const stops = STOPS.flatMap((stop) => vocabulary.id(stop) ?? []);
  if (stops.some((stop) => written[sentence].includes(stop))) return;
  const add = (id: number, penalty: number): unknown => penalties.set(id, (penalties.get(id) ?? 0) + penalty);
  let cost = 0;
  for (const k of links[sentence].keywords) {
    if (written[sentence].includes(plan[k])) continue;
    const isOwed = givenKeywords.includes(plan[k]) && !written.some((words) => words.includes(plan[k]));
    const isGiven = isOwed || givenLinks[sentence].keywords.includes(k);
    cost += isGiven ? givenMissPenalty : plannedMissPenalty;
    if (isGiven) add(plan[k], -givenBonus);
  }
  if (cost > 0) for (const id of [...stops, END]) add(id, cost);
}
