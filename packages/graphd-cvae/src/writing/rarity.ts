import type { Vocabulary } from '@graphd/text';

/** Words more frequent than this carry the grammar, and are never favoured or held back. */
const COMMON = 1e-3;
/** No word counts as rarer than this many nats below that, since the model knows too little of the rarest. */
export const RAREST = 6;

const raritiesByVocabulary = new WeakMap<Vocabulary, number[]>();

function raritiesOf(vocabulary: Vocabulary): number[] {
  const counts = vocabulary.tokens.map((_, id) => vocabulary.count(id));
  const common = COMMON * counts.reduce((sum, count) => sum + count);
  // The marks have no count, and are not rare.
  return counts.map((count) => count && Math.min(RAREST, Math.max(0, Math.log(common / count))));
}

/** For each id, by how many nats its word is rarer than a common one. A story's unknown words are the rarest. */
export function rarityIn(vocabulary: Vocabulary): (id: number) => number {
  const rarities = raritiesByVocabulary.get(vocabulary) ?? raritiesOf(vocabulary);
  raritiesByVocabulary.set(vocabulary, rarities);
  return (id) => rarities[id] ?? RAREST;
}
