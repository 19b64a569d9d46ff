import type { Document } from '@graphd/hierarchical-rnn';
import type { Decoding } from '../config';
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

/** What it costs to end the sentence in hand without some of the keywords that the graph links to it. */
export function missPenalty(
  written: Document,
  { plan, links, givenKeywords, givenLinks }: Wishes,
  { plannedMissPenalty, givenMissPenalty }: Decoding,
): number {
  const sentence = written.length - 1;
  let penalty = 0;
  for (const k of links[sentence].keywords) {
    if (written[sentence].includes(plan[k])) continue;
    const isOwed = givenKeywords.includes(plan[k]) && !written.some((words) => words.includes(plan[k]));
    penalty += isOwed || givenLinks[sentence].keywords.includes(k) ? givenMissPenalty : plannedMissPenalty;
  }
  return penalty;
}
