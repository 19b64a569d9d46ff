// What the search for a sentence weighs beside the model's own chances. All figures are in nats.
import type { Document } from '@graphd/hierarchical-rnn';
import { mixKey, uniformAt, type Random } from '@graphd/nn';
import type { Vocabulary } from '@graphd/text';
import type { Decoding } from '../config';
import type { Condition } from '../data/example';
import { END } from '../data/lexicon';
import type { Phrasebook } from '../data/phrasebook';
import { rarityIn } from './rarity';

const PERSONS = [
  ['i', 'me', 'my', 'myself'],
  ['he', 'him', 'his', 'himself'],
  ['she', 'her', 'hers', 'herself'],
];

/** What cannot follow a token in English. Beginnings that may sound either way, such as `u` and `h`, are left out. */
const SLIPS = new Map([
  ['a', /^(?:[ai]|e(?![uw])|o(?!n(?:e|ce)\b))../],
  ['an', /^[bcdgjkpqtvwyz]|^[flmnrs][aeiouy]../],
  ['.', /^[\p{L}`]/u],
]);

/** An unseen pair is wholly odd if chance alone would have put it in the training stories this many times. */
const ODD = 0.2;
/** A long story must be free to come back to its subject. */
const MOST_ECHOES = 3;
const GUMBEL_MEAN = 0.5772;

export class Style {
  private readonly rarity: (id: number) => number;
  private readonly total: number;
  private readonly persons: ReadonlyMap<number | undefined, number>;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly phrasebook: Phrasebook,
    private readonly decoding: Decoding,
  ) {
    this.rarity = rarityIn(vocabulary);
    this.total = vocabulary.tokens.reduce((sum, _, id) => sum + vocabulary.count(id), 0);
    this.persons = new Map(PERSONS.flatMap((words, person) => words.map((word) => [vocabulary.id(word), person])));
  }

  /** For one story: what a word gains or loses where it would stand. `chance` is its log-probability there. */
  bonusFor(
    { title, keywords }: Condition,
    random: Random,
  ): (written: Document, word: number, chance: number) => number {
    const { keywordCare, grammarCare, draftRarity, echoPenalty, temperature } = this.decoding;
    const whim = temperature && this.decoding.whim;
    // A sentence has one liking for a word, in all its drafts, or the search would only hunt for lucky draws.
    const key = random.key();
    const liking = (sentence: number, word: number): number =>
      -Math.log(-Math.log(uniformAt(mixKey(key, sentence), word))) - GUMBEL_MEAN;

    return (written, word, chance) => {
      const [rarity, isKeyword] = [this.rarity(word), keywords.includes(word)];
      let bonus = chance * ((isKeyword ? keywordCare : 0) + (rarity === 0 ? grammarCare : 0));
      if (word === END) return bonus;
      bonus -= this.slipPenalty(written, word) + this.personPenalty(written, word) + this.phrasePenalty(written, word);
      // A story's first word is often its hero's name.
      if (rarity === 0 || word === written[0][0]) return bonus;

      const uses = written.reduce((sum, sentence) => sum + Number(sentence.includes(word)), 0);
      bonus -= echoPenalty * Math.min(uses, MOST_ECHOES);
      if (isKeyword) return bonus;
      // Never more than the word cost, or a story would gain by piling up rare words that it is sure of.
      if (uses === 0 && !title.includes(word)) bonus += Math.min(-chance, draftRarity * rarity);
      return bonus + whim * liking(written.length, word);
    };
  }

  private slipPenalty(written: Document, word: number): number {
    const { vocabulary, decoding } = this;
    const last = written.at(-1)!.at(-1) ?? Infinity;
    if (Math.max(last, word) >= vocabulary.size) return 0;
    return SLIPS.get(vocabulary.token(last))?.test(vocabulary.token(word)) ? decoding.slipPenalty : 0;
  }

  private personPenalty(written: Document, word: number): number {
    const person = this.persons.get(word);
    if (person === undefined) return 0;
    const hasAny = (test: (id: number) => boolean): boolean => written.some((sentence) => sentence.some(test));
    const isNew = hasAny((id) => this.persons.has(id)) && !hasAny((id) => this.persons.get(id) === person);
    return isNew ? this.decoding.personPenalty : 0;
  }

  private phrasePenalty(written: Document, word: number): number {
    const { vocabulary, phrasebook, decoding } = this;
    if (phrasebook.isEmpty || word >= vocabulary.size) return 0;
    const sentence = written.at(-1)!;
    const last = sentence.at(-1) ?? Infinity;
    if (last < vocabulary.size && !phrasebook.hasPair(last, word)) {
      const byChance = (vocabulary.count(last) * vocabulary.count(word)) / this.total;
      return decoding.oddPairPenalty * Math.min(1, byChance / ODD);
    }
    const before = sentence.length < 3 && written.length > 1 ? written.at(-2)!.concat(sentence) : sentence;
    return decoding.stockPenalty * Math.log(phrasebook.stockCount(before.slice(-3).concat(word)) || 1);
  }
}
