import { Random } from '@graphd/nn';
import { Vocabulary } from '@graphd/text';
import { presets } from '../src';
import { blurLengths, withDecoys } from '../src/data/hints';
import { END, RESERVED } from '../src/data/lexicon';
import { Phrasebook } from '../src/data/phrasebook';
import { learnDescription } from '../src/stored/description';
import { addMissPenalties } from '../src/writing/misses';
import { openerOf } from '../src/writing/opener';
import { Style } from '../src/writing/style';

const copies = (count, item) => Array(count).fill(item);

describe('a phrasebook', () => {
  test('never misses a pair, and takes about one unseen pair in nine for a seen one', () => {
    const random = new Random(0);
    const pairs = Array.from({ length: 20_000 }, () => [random.integer(1000), random.integer(1000)]);
    const book = Phrasebook.fromJSON(new Phrasebook().extend(pairs).toJSON());
    expect(pairs.every(([first, second]) => book.hasPair(first, second))).toBe(true);
    // Bloom's formula, for 3 probes and 4.5 bits a key: (1 - e^(-3 / 4.5))^3.
    const mistaken = pairs.filter(([first, second]) => book.hasPair(first + 1000, second));
    expect(mistaken.length / pairs.length).toBeCloseTo(0.115, 1.7);
  });

  test.each([
    [3, 0],
    [4, 4],
    [15, 8],
    [1000, 128],
  ])('counts a run seen %i times as %i, even after another corpus', (seen, expected) => {
    const book = new Phrasebook().extend(copies(seen, [5, 6, 7, 8])).extend([[9, 10]]);
    expect([book.stockCount([1, 5, 6, 7, 8]), book.stockCount([6, 7, 8])]).toEqual([expected, 0]);
    expect([book.hasPair(5, 6), book.hasPair(9, 10), book.hasPair(6, 5)]).toEqual([true, true, false]);
  });
});

describe('a draft', () => {
  const common = 'he she went to the store .'.split(' ');
  const vocabulary = Vocabulary.build([...copies(1000, common), ['kite'], ['dan']], { reserved: RESERVED });
  const ids = (text) => text.split(' ').flatMap((token) => vocabulary.id(token) ?? []);
  const phrasebook = new Phrasebook().extend(copies(16, ids('he went to the store . she went')));
  const bonusFor = (settings, keywords = []) =>
    new Style(vocabulary, phrasebook, { ...presets.paper.decoding, ...settings }).bonusFor(
      { title: [], keywords },
      new Random(0),
    );
  const bonus = (settings, sentences, word, chance = -10) =>
    bonusFor(settings)(sentences.map(ids), vocabulary.id(word), chance);
  // One in a thousand of the 7,002 tokens is 7.002 times as common as a word that is seen once.
  const rarity = Math.log(7.002);

  test.each([
    ['a stock phrase', { stockPenalty: 1 }, ['went to the'], 'store', -Math.log(16)],
    ['a stock phrase across a stop', { stockPenalty: 1 }, ['to the store .', ''], 'she', -Math.log(16)],
    ['a fresh phrase', { stockPenalty: 1 }, ['went to the'], 'kite', 0],
    ['an unseen pair of common words', { oddPairPenalty: 3 }, ['the'], 'to', -3],
    ['an unseen pair with a rare word', { oddPairPenalty: 3 }, ['the'], 'kite', (-3 * 1000) / 7002 / 0.2],
    ['a seen pair', { oddPairPenalty: 3 }, ['to'], 'the', 0],
    ['a common word', { grammarCare: 0.5 }, ['to'], 'the', -5],
    ['a new person', { personPenalty: 2 }, ['he went .', ''], 'she', -2],
    ['the first person', { personPenalty: 2 }, ['dan went .', ''], 'she', 0],
    ['a known person', { personPenalty: 2 }, ['he went .', 'she went .', ''], 'he', 0],
    ['a new rare word', { draftRarity: 0.5 }, ['the'], 'kite', rarity / 2],
    ['an echo', { draftRarity: 0.5, echoPenalty: 1 }, ['the kite .', 'the kite .', 'the'], 'kite', -2],
    ["the hero's name", { echoPenalty: 1 }, ['dan went .', ''], 'dan', 0],
  ])('is weighed for %s', (_, settings, sentences, word, expected) => {
    expect(bonus(settings, sentences, word)).toBeCloseTo(expected);
  });

  test.each([
    ['a apple', -9],
    ['an apple', 0],
    ['an kite', -9],
    ['an rabbit', -9],
    ['a kite', 0],
    ['a one-way', 0],
    ['a european', 0],
    ['an hour', 0],
    ['an mri', 0],
    ['. kite', -9],
    ['. "', 0],
  ])('has "%s" weighed at %i for slips', (text, expected) => {
    const own = Vocabulary.build([text.split(' ')], { reserved: RESERVED });
    const [last, word] = text.split(' ').map((token) => own.id(token));
    const style = new Style(own, new Phrasebook(), { ...presets.paper.decoding, slipPenalty: 9 });
    expect(style.bonusFor({ title: [], keywords: [] }, new Random(0))([[last]], word, -1)).toBeCloseTo(expected);
  });

  test('gains no more from a rare word than the word cost', () => {
    expect(bonus({ draftRarity: 1 }, ['the'], 'kite', -0.25)).toBe(0.25);
  });

  test('takes care over a keyword, and gains nothing from its rarity', () => {
    const [kite] = ids('kite');
    expect(bonusFor({ keywordCare: 2, draftRarity: 1, whim: 1 }, [kite])([ids('the')], kite, -3)).toBe(-6);
  });

  test('shares its liking for a word with the other drafts of its sentence alone', () => {
    expect(bonus({ whim: 1, temperature: 0 }, ['the'], 'kite')).toBeCloseTo(0);
    const liking = bonusFor({ whim: 1, temperature: 1 });
    const [first, rival, later] = [['the'], ['to the'], ['to .', 'the']].map((text) =>
      liking(text.map(ids), ...ids('kite'), -1),
    );
    expect(rival).toBe(first);
    expect(later).not.toBe(first);
  });

  test.each([
    ['a planned keyword', [], [], 2, {}],
    ['a given keyword that the story lacks', [18, 19], [], 11, { 18: -3 }],
    ['a given keyword that it has had', [17], [], 2, {}],
    ['a given link', [], [0], 11, { 17: -3 }],
  ])('pays for leaving out %s', (_, givenKeywords, given, expected, lured) => {
    const [links, givenLinks] = [[0, 1, 2], given].map((keywords) => [{ keywords: [] }, { keywords }]);
    const wishes = { plan: [17, 18, 19], links, givenKeywords, givenLinks };
    const penaltiesAfter = (sentence) => {
      const penalties = new Map();
      addMissPenalties(penalties, [[17], sentence], wishes, vocabulary, {
        plannedMissPenalty: 1,
        givenMissPenalty: 10,
        givenBonus: 3,
      });
      return Object.fromEntries(penalties);
    };
    const [stop] = ids('.');
    expect(penaltiesAfter([19])).toEqual({ [stop]: expected, [END]: expected, ...lured });
    expect(penaltiesAfter([19, stop])).toEqual({});
  });
});

test('an opener favours rare names, and holds back words that never opened a story', () => {
  const stories = [...copies(3000, 'Tom met Ida in Peru.'), 'Ida met Tom.', 'Ugo met Tom.'];
  const config = { ...presets.tiny, keywords: false };
  const description = learnDescription(
    stories.map((text) => ({ title: 'A', sentences: [text, 'We saw Ugo.'].slice(0, text[0] === 'U' ? 2 : 1) })),
    config,
    [],
  );
  const { sampling, forTitle } = openerOf(description, { ...config.decoding, nameRarity: 1, oddPairPenalty: 5 });
  const [tom, ugo, peru, met] = ['tom', 'ugo', 'peru', 'met'].map((token) => description.vocabulary.id(token));
  // With its titles the corpus has 21,014 tokens, and Ugo is two of them.
  expect(sampling.bonus(ugo) - sampling.bonus(tom)).toBeCloseTo(Math.log(21.014 / 2));
  expect([peru, met].map(sampling.bonus)).toEqual([-5, -5]);
  expect(forTitle([peru, met])).toEqual([[peru, -5]]);
});

describe('noise in training', () => {
  test('swaps its share of keywords for content words that their sentences lack', () => {
    const examples = Array.from({ length: 1000 }, (_, story) => {
      const id = (n) => 10 * (story + 1) + n;
      const sentences = [1, 4].map((n) => [0, id(n), id(n + 1), id(n + 2)]);
      return { title: [id(0)], sentences, keywords: [id(1), id(4)] };
    });
    const noisy = withDecoys(examples, 0.3, (id) => id > 0, new Random(0));
    const decoys = noisy.flatMap(({ keywords, sentences }, story) =>
      keywords.flatMap((id, k) => (id === examples[story].keywords[k] ? [] : { id, story, sentence: sentences[k] })),
    );
    expect(decoys.length / 2000).toBeCloseTo(0.3, 1.3);
    expect(decoys.filter(({ id, sentence }) => sentence.includes(id))).toEqual([]);
    const own = decoys.filter(({ id, story }) => Math.floor(id / 10) === story + 1);
    expect(own.length / decoys.length).toBeCloseTo(2 / 3, 1);
    expect(noisy.map(({ sentences }) => sentences)).toEqual(examples.map(({ sentences }) => sentences));
  });

  test('blurs lengths by the deviation asked for', () => {
    const errors = blurLengths([copies(5000, 10)], 3, new Random(0))[0].map((length) => length - 10);
    expect(errors.reduce((sum, error) => sum + error) / 5000).toBeCloseTo(0, 0.5);
    expect(Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / 5000)).toBeCloseTo(3, 0.7);
  });
});
