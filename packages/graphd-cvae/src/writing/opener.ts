// A story's first word is often its hero's name. It is drawn by a rule of its own, or every hero would be Tom.
import type { Sampling } from '@graphd/hierarchical-rnn';
import type { Decoding } from '../config';
import { START } from '../data/lexicon';
import type { Description } from '../stored/description';
import { RAREST, rarityIn } from './rarity';

export interface Opener {
  readonly sampling: Sampling;
  /** Penalties that give the names in a title their own chances back. */
  forTitle(title: readonly number[]): [id: number, penalty: number][];
}

/** Undefined if the first word is drawn like any other. */
export function openerOf(
  { vocabulary, casing, phrasebook }: Pick<Description, 'vocabulary' | 'casing' | 'phrasebook'>,
  { temperature, firstWordTopK, nameRarity, oddPairPenalty }: Decoding,
): Opener | undefined {
  if (!temperature || !firstWordTopK) return undefined;
  const rarity = rarityIn(vocabulary);
  const isName = (id: number): boolean =>
    id < vocabulary.size && /^\p{Lu}\p{Ll}/u.test(casing.spelling(vocabulary.token(id)) ?? '');
  const weigh = (id: number): number => {
    if (id < vocabulary.size && !phrasebook.isEmpty && !phrasebook.hasPair(START, id)) return -oddPairPenalty;
    // Common names lose what rare ones gain, so that stories open with a name about as often as before.
    return isName(id) ? nameRarity * (rarity(id) - RAREST / 2) : 0;
  };
  const known: number[] = [];
  const bonus = (id: number): number => (known[id] ??= weigh(id));
  return {
    sampling: { temperature: 1, topK: firstWordTopK, bonus },
    forTitle: (title) => title.filter(isName).map((id) => [id, bonus(id)]),
  };
}
