import fc from 'fast-check';
import * as metrics from '@graphd/metrics';

const { bleu, chrf, distinct, entropy, keywordCoverage, msJaccard, novelty, repetition, rougeL, selfBleu } = metrics;

const check = (...property) => fc.assert(fc.property(...property), { seed: 7, numRuns: 100 });
const textOf = (maxLength) =>
  fc.array(fc.constantFrom('a', 'b', 'c', 'constructor'), { maxLength, size: 'max' }).map((words) => words.join(' '));
const corpus = fc.array(textOf(10), { minLength: 2, maxLength: 6 });
const order = fc.integer({ min: 1, max: 4 });

// The definitions, written the slow way on strings.
const wordsOf = (text) => text.split(' ').filter(Boolean);
const gramsOf = (text, n) =>
  wordsOf(text).flatMap((_, i, words) => (i + n <= words.length ? words.slice(i, i + n).join(' ') : []));
const pooled = (texts, n) => texts.flatMap((text) => gramsOf(text, n));
const countOf = (grams, gram) => grams.filter((other) => other === gram).length;
const total = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => total(values) / (values.length || 1);
const share = (part, whole) => (whole ? (100 * part) / whole : 0);
const uniqueShare = (grams) => share(new Set(grams).size, grams.length);
const repeatShare = (grams) => share(grams.length - new Set(grams).size, grams.length);

describe('edge cases, with sacreBLEU 2.6.0’s values', () => {
  test.each([
    ['every reference counts', ['a b c d', 'w x y z'], ['a b c d', 'e f g h'], {}, 50],
    ['an empty output counts', ['', 'a b c d'], ['e f g h', 'a b c d'], {}, 36.787944],
    ['smoothing does not reward no overlap', ['sun'], ['moon'], {}, 0],
    ['an empty corpus', [''], ['hello'], {}, 0],
    ['a short text', ['good night'], ['good night'], {}, 0],
    ['a short text with effective order', ['good night'], ['good night'], { effectiveOrder: true }, 100],
  ])('%s', (_, hypotheses, references, options, expected) => {
    expect(bleu(hypotheses, references, options).score).toBeCloseTo(expected, expected ? 5 : 300);
  });
});

describe('against the definitions', () => {
  test('Distinct, pooled and per text', () => {
    expect(distinct(['a b', 'a b'], { n: 1 })).toMatchObject({ score: 50, unique: 2, total: 4 });
    check(corpus, order, (texts, n) => {
      expect(distinct(texts, { n }).score).toBeCloseTo(uniqueShare(pooled(texts, n)), 9);
      const each = texts.map((text) => gramsOf(text, n)).filter((grams) => grams.length > 0);
      expect(distinct(texts, { n, perText: true }).score).toBeCloseTo(mean(each.map(uniqueShare)), 9);
    });
  });

  test('Distinct with a large vocabulary', () => {
    const words = Array.from({ length: 30_000 }, (_, i) => `w${i % 20_000}`);
    expect(distinct([words.join(' ')]).unique).toBe(20_000);
  });

  test('expectation-adjusted Distinct', () => {
    const { score } = metrics.expectationAdjustedDistinct(['a b', 'a c'], { vocabularySize: 10 });
    expect(score).toBeCloseTo((100 * 3) / (10 * (1 - 0.9 ** 4)), 9);
  });

  test('entropy and repetition', () => {
    check(corpus, order, (texts, n) => {
      const grams = pooled(texts, n);
      const surprisals = grams.map((gram) => -Math.log(countOf(grams, gram) / grams.length));
      expect(entropy(texts, { n }).score).toBeCloseTo(mean(surprisals), 9);
      const { within, across } = repetition(texts, { n });
      expect(within).toBeCloseTo(mean(texts.map((text) => repeatShare(gramsOf(text, n)))), 9);
      expect(across).toBeCloseTo(repeatShare(grams), 9);
    });
  });

  test('Self-BLEU is sentence BLEU against all the other texts', () => {
    expect(selfBleu(['a b c d', 'e f g h']).score).toBe(0);
    check(corpus, fc.constantFrom('none', 'floor', 'add-k', 'exp'), (texts, smoothing) => {
      const slow = texts.map((text, i) => metrics.sentenceBleu(text, texts.toSpliced(i, 1), { smoothing }).score);
      expect(selfBleu(texts, { smoothing }).scores).toEqual(slow);
    });
  });

  test('MS-Jaccard', () => {
    check(corpus, corpus, order, (a, b, maxOrder) => {
      const similarities = Array.from({ length: maxOrder }, (_, i) => {
        const [inA, inB] = [pooled(a, i + 1), pooled(b, i + 1)];
        const rates = [...new Set([...inA, ...inB])].map((g) => [
          countOf(inA, g) / a.length,
          countOf(inB, g) / b.length,
        ]);
        return share(total(rates.map((r) => Math.min(...r))), total(rates.map((r) => Math.max(...r))));
      });
      const expected = similarities.reduce((x, y) => x * y) ** (1 / maxOrder);
      expect(msJaccard(a, b, { maxOrder }).score).toBeCloseTo(expected, 9);
    });
  });

  test('ROUGE-L equals the textbook table, on texts longer than a machine word', () => {
    check(textOf(140), textOf(140), (a, b) => {
      let row = Array(wordsOf(b).length + 1).fill(0);
      for (const word of wordsOf(a)) {
        const next = [0];
        wordsOf(b).forEach((other, j) => next.push(word === other ? row[j] + 1 : Math.max(row[j + 1], next[j])));
        row = next;
      }
      expect(rougeL([a], [b]).recall).toBeCloseTo(share(row.at(-1), wordsOf(b).length), 9);
    });
  });

  test('ROUGE takes the best reference, and keeps words of any script', () => {
    expect(rougeL(['Змей упал.', 'a'], [['ветер', 'змей упал'], 'b']).score).toBe(50);
  });

  test('novelty and copies', () => {
    check(corpus, corpus, order, (texts, training, n) => {
      const grams = pooled(texts, n);
      const known = new Set(pooled(training, n));
      const result = novelty(texts, training, { n });
      expect(result.score).toBeCloseTo(share(grams.filter((gram) => !known.has(gram)).length, grams.length), 9);
      expect(result.copies).toEqual([...texts.keys()].filter((i) => texts[i] && training.includes(texts[i])));
    });
    expect(novelty(['Mia didn’t go.', 'Mia did.'], ["mia did n't go ."])).toMatchObject({ copied: 50, copies: [0] });
  });

  test('keywords count as whole tokens, in their own text', () => {
    const result = keywordCoverage(
      ["Mia's red Kite fell.", 'A cart.'],
      [
        ['mia', 'red kite', ''],
        ['art', 'fell'],
      ],
    );
    expect(result).toMatchObject({ score: 50, covered: 2, total: 4, missing: [[], ['art', 'fell']] });
  });

  test('a Table 1 row', () => {
    // 4 of 5 words match, 3 of 4 bigrams, 2 of 3 trigrams and 1 of 2 four-grams; the reference has 6 tokens.
    const row = metrics.table1(['Mia didn’t go go'], ["mia did n't go home ."]);
    const expected = [4 / 5, 3 / 5, 2 / 5, 1 / 5].map((product, i) => 100 * Math.exp(-0.2) * product ** (1 / (i + 1)));
    expect(row.bleu).toEqual(expected.map((value) => expect.closeTo(value, 9)));
    expect(row.distinct).toEqual([80, 100, 100, 100]);
    expect(row.signature).toBe('Table1|nrefs:1|case:lc|tok:table1|smooth:none|texts:1|version:graphd-1');
  });
});

test('table1 tokens keep the words of any script whole, however their accents are stored', () => {
  const tokens = ['dvořák', "'s", 'café-bar', ',', 'नमस्ते', '😀'];
  expect(metrics.tokenize('Dvořák’s cafe\u0301-bar, नमस्ते😀', 'table1')).toEqual(tokens);
});

test('a tokenizer can be a function', () => {
  const result = distinct(['a b/a b/c/d'], { tokenize: (text) => text.split('/') });
  expect(result).toMatchObject({ score: 75, signature: expect.stringContaining('tok:custom') });
});

test.each([
  [() => bleu(['a', 'b'], [['a', 'b']]), /length 2, but references 1.*references\[i\]/],
  [() => chrf(['a'], [[]]), /references\[0\] is empty/],
  [() => bleu('a', 'a'), /array of strings/],
  [() => bleu([], []), /empty/],
  [() => bleu([['a']], ['a']), /hypotheses\[0\] is not a string/],
  [() => bleu(['a'], ['a'], { smooth: 'none' }), /Unknown option "smooth"/],
  [() => bleu(['a'], ['a'], { tokenize: 'constructor' }), /Unknown tokenizer/],
  [() => bleu(['a'], ['a'], { maxOrder: 0 }), /maxOrder/],
  [() => distinct(['a'], { n: 1.5 }), /whole number/],
  [() => distinct(['a'], 2), /options must be an object/],
  [() => selfBleu(['a']), /two texts/],
  [() => metrics.expectationAdjustedDistinct(['a']), /vocabularySize/],
  [() => keywordCoverage(['a'], ['a']), /list of strings/],
])('bad input is refused (%#)', (call, message) => {
  expect(call).toThrow(message);
});

describe('by position', () => {
  test('repetition rises where a text starts to loop, and one part gives the pooled share', () => {
    // By hand: the bigrams are ab bc | cd da | ab bc, and xy | yx | xy.
    const { scores } = metrics.repetitionByPosition(['a b c d a b c', 'x y x y', ''], { n: 2, parts: 3 });
    expect(scores).toEqual([0, 0, 100]);
    check(corpus, order, (texts, n) => {
      const repeats = total(texts.map((text) => gramsOf(text, n).length - new Set(gramsOf(text, n)).size));
      const [whole] = metrics.repetitionByPosition(texts, { n, parts: 1 }).scores;
      expect(whole).toBeCloseTo(share(repeats, pooled(texts, n).length));
    });
  });

  test('coverage follows the order of the keywords, whatever their number', () => {
    const plans = [['a', ' ', 'z'], ['b', 'z', 'z', 'c d'], []];
    expect(metrics.coverageByPosition(['a', 'b c d', 'z'], plans, { parts: 2 }).scores).toEqual([200 / 3, 100 / 3]);
    expect(() => metrics.coverageByPosition(['a'], [['a']], { parts: 0 })).toThrow('parts');
  });
});
