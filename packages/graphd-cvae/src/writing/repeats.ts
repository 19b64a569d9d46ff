import type { Document } from '@graphd/hierarchical-rnn';
import type { Vocabulary } from '@graphd/text';
import type { Decoding } from '../config';
import { END, isContentWord, SEPARATOR, START, UNKNOWN, type Lexicon } from '../data/lexicon';

/** Penalties that ban the ids that are never written. */
function bannedMarks(): Map<number, number> {
  return new Map([UNKNOWN, SEPARATOR].map((id) => [id, Infinity]));
}

const ENDINGS = ['', 'e', 's', 'es', 'ed', 'ing', 'er', 'ers'];

const formsByVocabulary = new WeakMap<Vocabulary, number[][]>();

/** The ids of a content word in each of its regular English forms: `pie` and `pies`. Other words have none. */
function formsOf(id: number, vocabulary: Vocabulary): number[] {
  if (id >= vocabulary.size) return [id];
  if (!formsByVocabulary.has(vocabulary)) formsByVocabulary.set(vocabulary, []);
  const known = formsByVocabulary.get(vocabulary)!;
  if (known[id]) return known[id];
  const token = vocabulary.token(id);
  const stem = token.replace(/(?<=...)(?:e|e?s|ed|ing|ers?)$/, '');
  const forms = isContentWord(token) ? [token, ...ENDINGS.map((ending) => stem + ending).filter(isContentWord)] : [];
  return (known[id] = [...new Set(forms)].flatMap((form) => vocabulary.id(form) ?? []));
}

/** The marks banned, and `penalty` for each form of each of these words. */
export function wordPenalties(words: readonly number[], { vocabulary }: Lexicon, penalty: number): Map<number, number> {
  const penalties = bannedMarks();
  if (penalty > 0) for (const word of words) for (const id of formsOf(word, vocabulary)) penalties.set(id, penalty);
  return penalties;
}

/** Whether the training stories end their sentences with stops, which verse may not. Ids go by falling frequency. */
const usesStops = (vocabulary: Vocabulary): boolean => (vocabulary.id('.') ?? Infinity) < 12;

/** What to take from the next word's score, so that a story neither says the same thing again nor slips. */
export function repeatPenalties(
  written: Document,
  lexicon: Lexicon,
  { noRepeatNgram, repeatPenalty, slipPenalty }: Decoding,
): Map<number, number> {
  const current = written.at(-1)!;
  const penalties = wordPenalties(current, lexicon, repeatPenalty);
  const last = current.at(-1);
  if (slipPenalty > 0 && last !== undefined) {
    penalties.set(last, slipPenalty);
    if (usesStops(lexicon.vocabulary) && /[\p{L}\p{N},]$/u.test(lexicon.token(last))) penalties.set(END, slipPenalty);
  }
  if (noRepeatNgram === 0) return penalties;

  // A sentence's start counts as a token, so that openings do not repeat either.
  const at = (sentence: readonly number[], position: number): number => (position === -1 ? START : sentence[position]);
  for (const sentence of written) {
    for (let position = 0; position < sentence.length; position++) {
      const endsCopy = sentence !== current && position === current.length && position === sentence.length - 1;
      const needed = endsCopy ? Math.min(position, noRepeatNgram - 1) : noRepeatNgram - 1;
      if (needed > Math.min(position, current.length) + 1) continue;
      let back = 1;
      while (back <= needed && at(sentence, position - back) === at(current, current.length - back)) back++;
      if (back > needed) penalties.set(sentence[position], Infinity);
    }
  }
  return penalties;
}
