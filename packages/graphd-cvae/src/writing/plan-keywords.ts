import type { Slots } from '@graphd/story-graph';
import type { Vocabulary } from '@graphd/text';
import type { Decoding } from '../config';
import { END } from '../data/lexicon';
import { verticesNamed } from '../data/links';
import { INFERENCE } from '../network/pass';
import type { Planner } from '../network/planner';
import { rarityIn } from './rarity';
import { wordPenalties } from './repeats';
import { leastSentences, type Brief } from './request';
import { speak } from './speak';

export interface PlanningOptions {
  readonly vocabulary: Vocabulary;
  readonly slots: Slots;
  readonly keywordsPerSentence: number;
  readonly decoding: Decoding;
}

/** Each story's keywords, as ids. A plan keeps those that are given, suits the story's length and repeats no word. */
export async function planKeywords(
  planner: Planner,
  briefs: readonly Brief[],
  { vocabulary, slots, keywordsPerSentence, decoding }: PlanningOptions,
): Promise<number[][]> {
  const rarity = rarityIn(vocabulary);
  const requests = briefs.map((brief) => {
    const { keywordIds, request, edges, lexicon } = brief;
    const punctuation = brief.title.filter((id) => !/[\p{L}\p{N}]/u.test(lexicon.token(id)));
    const forLength = Math.round(leastSentences(brief) * keywordsPerSentence);
    const length = Math.max(1, keywordIds.length, verticesNamed(edges, 'k'), forLength);
    const given = Array.from({ length }, (_, k) => keywordIds[k] ?? null);
    return {
      random: brief.random('keywords'),
      maxSentences: 1,
      draftBonus: (_: unknown, id: number) => decoding.plannerRarity * rarity(id),
      prefix: [request.sentences ? [...given, END] : given],
      penalties: ([planned]: readonly (readonly number[])[]) => {
        const taken = [...planned, ...keywordIds.filter((id) => id !== null)];
        const penalties = wordPenalties(taken, lexicon, decoding.repeatPenalty);
        for (const id of [...taken, ...punctuation]) penalties.set(id, Infinity);
        return penalties;
      },
    };
  });
  const sampling = {
    temperature: decoding.plannerTemperature,
    topK: decoding.plannerTopK,
    bonus: (id: number) => decoding.plannerRarity * rarity(id),
    untempered: END,
    drafts: decoding.plannerDrafts,
    maxWords: slots.keywordSlots,
  };
  const titles = briefs.map(({ title }) => title);
  return (await speak(planner.words, () => planner.read(titles, INFERENCE), requests, sampling)).map(([plan]) => plan);
}
