// From titles to stories: plan keywords, draw z_c, imagine the graph, write. Axes: B = stories, P = pairs of slots.
import { chooseWord, type Document } from '@graphd/hierarchical-rnn';
import { pairKey, storyEdges, type Slots, type StoryEdge } from '@graphd/story-graph';
import type { Casing, Vocabulary } from '@graphd/text';
import * as tf from '@tensorflow/tfjs-core';
import type { Decoding } from '../config';
import { END } from '../data/lexicon';
import { diagonalEdges, linksBySentence, verticesNamed, type SentenceLinks } from '../data/links';
import type { Phrasebook } from '../data/phrasebook';
import type { GraphCondition } from '../network/graph-cvae';
import { INFERENCE, stackRows } from '../network/pass';
import type { Planner } from '../network/planner';
import { LENGTHS } from '../network/sentence-plan';
import type { Writer } from '../network/writer';
import { drawGraph, edgeChance } from './draw-graph';
import { addMissPenalties } from './misses';
import { openerOf } from './opener';
import { planKeywords } from './plan-keywords';
import { keywordsOf, present, type GeneratedStory } from './present';
import { rarityIn } from './rarity';
import { repeatPenalties } from './repeats';
import { leastSentences, type Brief } from './request';
import { speak } from './speak';
import { Style } from './style';

export interface AuthorOptions {
  readonly planner?: Planner;
  readonly writer: Writer;
  readonly vocabulary: Vocabulary;
  readonly casing: Casing;
  readonly phrasebook: Phrasebook;
  readonly slots: Slots;
  readonly keywordsPerSentence: number;
  readonly maxWords: number;
  readonly graphLatentSize: number;
  readonly decoding: Decoding;
}

/** A story's graph and length, and each pair's chance of an edge, from which `g` is made. */
interface Outline {
  readonly edges: StoryEdge[];
  /** Those of `edges` that were given, and would not have been planned. */
  readonly givenEdges?: StoryEdge[];
  readonly minSentences: number;
  readonly maxSentences: number;
  readonly chances?: Float32Array;
}

export class Author {
  constructor(private readonly options: AuthorOptions) {}

  async write(briefs: readonly Brief[]): Promise<GeneratedStory[]> {
    const { planner, writer, decoding, maxWords, vocabulary, casing, phrasebook } = this.options;
    const rarity = rarityIn(vocabulary);
    const opener = openerOf(this.options, decoding);
    const plans = planner ? await planKeywords(planner, briefs, this.options) : briefs.map(() => []);
    const given = await this.givenKeywords(briefs);
    const keywords = briefs.map((brief, i) => keywordsOf(brief, plans[i]));
    const conditions = briefs.map(({ title }, i) => ({ title, keywords: plans[i] }));
    const drawn = tf.tidy(() => {
      const encoded = writer.words.encode(conditions, INFERENCE);
      return { encoded, z: writer.latent.imagine(encoded.c, this.noise(briefs, 'content', writer.latent.size)) };
    });
    try {
      const condition = { conditions, ...drawn };
      const outlines = await this.outline(briefs, keywords, condition);
      const links = outlines.map(({ edges, maxSentences }) => linksBySentence(edges, maxSentences));
      const lengths = await this.planLengths(briefs, condition, links);
      // Only with attention is a keyword always among the candidates, whatever else the batch holds.
      const misses = { ...decoding, givenBonus: writer.words.attention ? decoding.givenBonus : 0 };
      const style = new Style(vocabulary, phrasebook, decoding);
      const requests = briefs.map((brief, i) => {
        const { givenEdges = [], maxSentences } = outlines[i];
        const givenLinks = linksBySentence(givenEdges, maxSentences);
        const wishes = { plan: plans[i], links: links[i], givenKeywords: given[i], givenLinks };
        return {
          ...outlines[i],
          random: brief.random('words'),
          prefix: brief.opening.map((sentence) => [...sentence, END]),
          draftBonus: style.bonusFor(conditions[i], brief.random('whims')),
          penalties(written: Document): Map<number, number> {
            const penalties = repeatPenalties(written, brief.lexicon, decoding);
            if (opener && written[0].length === 0)
              for (const [id, penalty] of opener.forTitle(brief.title)) penalties.set(id, penalty);
            addMissPenalties(penalties, written, wishes, vocabulary, misses);
            return penalties;
          },
        };
      });
      const g = (): tf.Tensor2D | undefined =>
        writer.graph?.summarize(stackRows(outlines.map(({ chances }) => chances!)));
      const documents = await speak(writer.words, () => writer.infuse(condition, g(), links, lengths), requests, {
        ...decoding,
        maxWords,
        bonus: (id) => decoding.rarity * rarity(id),
        firstWord: opener?.sampling,
      });
      return briefs.map((brief, i) =>
        present(
          brief,
          { keywords: plans[i], sentences: documents[i], edges: writer.graph && outlines[i].edges },
          casing,
        ),
      );
    } finally {
      tf.dispose(drawn);
    }
  }

  /** Those that the planner would not have chosen itself, so that giving back a story's own keywords gives that story. */
  private async givenKeywords(briefs: readonly Brief[]): Promise<(number | null)[][]> {
    const { planner } = this.options;
    if (!planner || briefs.every(({ keywordIds }) => keywordIds.length === 0)) return briefs.map(() => []);
    const unaided = briefs.map((brief) => ({ ...brief, keywordIds: [] }));
    const plans = await planKeywords(planner, unaided, this.options);
    return briefs.map(({ keywordIds }, i) => keywordIds.filter((id, k) => id !== plans[i][k]));
  }

  private noise(briefs: readonly Brief[], latent: string, size: number): tf.Tensor2D {
    return tf.mul(
      stackRows(briefs.map((brief) => brief.random(latent).normals(size))),
      this.options.decoding.latentTemperature,
    );
  }

  private async outline(briefs: readonly Brief[], keywords: string[][], condition: GraphCondition): Promise<Outline[]> {
    const { writer, decoding, slots, graphLatentSize, keywordsPerSentence } = this.options;
    const { graph } = writer;
    const imagined = graph && tf.tidy(() => graph.imagine(condition, this.noise(briefs, 'graph', graphLatentSize)));
    const logits = await imagined?.data<'float32'>().finally(() => imagined.dispose());

    return briefs.map((brief, i) => {
      const { request } = brief;
      const count = keywords[i].length;
      const least = Math.max(leastSentences(brief), verticesNamed(brief.edges, 's'));
      const forKeywords = count > slots.keywordSlots ? Math.min(count, Math.ceil(count / keywordsPerSentence)) : 0;
      const maxSentences = request.sentences ?? Math.max(slots.sentenceSlots, least, forKeywords);
      if (!graph || !logits) return { edges: diagonalEdges(count), minSentences: least, maxSentences };

      const pairs = graph.pairs.list.length;
      const own = logits.subarray(i * pairs, (i + 1) * pairs);
      const sentences = request.opening ?? [];
      const opening = {
        sentences: sentences.length,
        edges: sentences.length > 0 ? storyEdges({ keywords: keywords[i], sentences }) : [],
      };
      const story = { keywords: count, sentences: maxSentences, opening };
      const { edges, needed } = drawGraph(own, graph.pairs, story, decoding.graphTemperature, brief.random('edges'));
      const chances = own.map((logit) => edgeChance(logit));
      if (!brief.edges) return { edges, minSentences: Math.max(least, needed), maxSentences, chances };
      // `g` changes only where the given graph differs, so that giving back a story's own graph gives that story.
      const [drawn, given] = [edges, brief.edges].map((list) => graph.pairs.presence(list));
      const edited = chances.map((chance, pair) => (given[pair] === drawn[pair] ? chance : given[pair]));
      const planned = new Set(edges.map(([from, to]) => pairKey(from, to)));
      const givenEdges = brief.edges.filter(([from, to]) => !planned.has(pairKey(from, to)));
      return { edges: brief.edges, givenEdges, minSentences: least, maxSentences, chances: edited };
    });
  }

  /** How many tokens each sentence is to have. An opening's sentences have their own. */
  private async planLengths(
    briefs: readonly Brief[],
    condition: GraphCondition,
    links: SentenceLinks[][],
  ): Promise<number[][]> {
    const { writer, decoding } = this.options;
    const logits = writer.sentencePlan?.lengthLogits({ ...condition, links }, condition.z);
    if (!logits) return [];
    const rows = await logits.array().finally(() => logits.dispose());
    const sampling = {
      temperature: decoding.lengthTemperature,
      bonus: (length: number) => decoding.lengthBonus * length,
    };
    let row = 0;
    return briefs.map((brief, i) => {
      const random = brief.random('lengths');
      const drawn = links[i].map(() => chooseWord({ ids: LENGTHS, scores: rows[row++] }, sampling, random)!);
      return drawn.map((length, sentence) => brief.opening[sentence]?.length ?? length);
    });
  }
}
