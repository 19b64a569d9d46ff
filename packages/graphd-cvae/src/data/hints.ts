// Noise on what the writer is told in training. A writer that is never misled learns that it must obey, and then tacks
// an unused keyword on to a finished sentence, or pads one to its planned length.
import type { Random } from '@graphd/nn';
import type { Example } from './example';

/**
 * Swaps this share of the keywords for decoys: content words that the keyword's own sentence lacks. Two in three come
 * from the story's title and other sentences, so that a decoy cannot be told by its subject alone.
 */
export function withDecoys(
  examples: readonly Example[],
  share: number,
  isContent: (id: number) => boolean,
  random: Random,
): Example[] {
  const pick = <T>(items: readonly T[]): T | undefined => items[random.integer(Math.max(1, items.length))];
  return examples.map((example) => {
    const { title, sentences } = example;
    const keywords = [...example.keywords];
    keywords.forEach((keyword, k) => {
      if (random.uniform() >= share) return;
      const homes = sentences.filter((sentence) => sentence.includes(keyword));
      const fits = (id: number): boolean =>
        isContent(id) && !keywords.includes(id) && !homes.some((sentence) => sentence.includes(id));
      const source = random.integer(3) === 0 ? pick(examples)!.keywords : [...title, ...sentences.flat()];
      keywords[k] = pick(source.filter(fits)) ?? keyword;
    });
    return { ...example, keywords };
  });
}

/** Each length, give or take normal noise with this standard deviation. */
export function blurLengths(lengths: readonly number[][], deviation: number, random: Random): number[][] {
  return lengths.map((own) =>
    Array.from(random.normals(own.length), (noise, i) => Math.round(own[i] + deviation * noise)),
  );
}
