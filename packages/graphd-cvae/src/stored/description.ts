// Everything about a model but its weights.
import type { Slots } from '@graphd/story-graph';
import { Casing, tokenize, Vocabulary } from '@graphd/text';
import { z } from 'zod';
import { checkSettings, type ModelConfig } from '../config';
import { keywordToken, RESERVED, START, UNKNOWN } from '../data/lexicon';
import { Phrasebook } from '../data/phrasebook';
import type { Story } from '../data/prepare';

const FORMAT = 1;

/** The settings that decide what a model takes from its training stories. */
export type DataConfig = Pick<
  ModelConfig,
  'keywords' | 'minWordCount' | 'maxVocabulary' | 'maxSentences' | 'maxWords' | 'maxKeywords' | 'frequencyBias'
> & { readonly phrasebook?: boolean };

export interface Description<Config extends DataConfig = ModelConfig> {
  readonly config: Config;
  readonly vocabulary: Vocabulary;
  readonly casing: Casing;
  readonly phrasebook: Phrasebook;
  /** The size of the graph: the most keywords and sentences of any training story, within the caps. */
  readonly slots: Slots;
  readonly keywordsPerSentence: number;
  /** A short hash of each training story, with spaces between. */
  readonly hashes: string;
}

const slot = z.int().min(0).max(128);
const storedSchema = z.object({
  vocabulary: z.unknown(),
  casing: z.unknown(),
  phrasebook: z.array(z.base64().min(4)).max(1000).default([]),
  slots: z.strictObject({ keywordSlots: slot, sentenceSlots: slot.min(2) }),
  keywordsPerSentence: z.number().min(0.001).max(1000),
  hashes: z.string(),
});

/** A description as plain data, ready for `JSON.stringify`. */
export type StoredDescription<Config = ModelConfig> = z.infer<typeof storedSchema> & {
  readonly format: number;
  readonly config: Config;
};

export function storeDescription<Config extends DataConfig>(
  description: Description<Config>,
): StoredDescription<Config> {
  return {
    format: FORMAT,
    ...description,
    vocabulary: description.vocabulary.toJSON(),
    casing: description.casing.toJSON(),
    phrasebook: description.phrasebook.toJSON(),
  };
}

export function readDescription<Config extends DataConfig>(
  json: unknown,
  config: z.ZodType<Config>,
): Description<Config> {
  const format = (json as Partial<StoredDescription> | null)?.format;
  if (typeof format !== 'number') throw new Error('This is not a GraphD-CVAE model: it has no format version.');
  if (format > FORMAT)
    throw new Error(`The model has format ${format}, but this release reads up to ${FORMAT}. Upgrade graphd.`);
  const stored = checkSettings(z.object({ config, ...storedSchema.shape }), json, 'model description');
  return {
    ...stored,
    vocabulary: Vocabulary.fromJSON(stored.vocabulary),
    casing: Casing.fromJSON(stored.casing),
    phrasebook: Phrasebook.fromJSON(stored.phrasebook),
  };
}

function* tokenLists(stories: readonly Story[]): Generator<string[]> {
  for (const { title, sentences, keywords } of stories) {
    const tokens = [title, ...sentences].flatMap((text) => tokenize(text));
    yield tokens;
    // Keywords that the text lacks must be learnt too, but finding the others must not change their counts.
    if (keywords) yield keywords.map(keywordToken).filter((token) => !tokens.includes(token));
  }
}

/** Learns a description from training stories. With `base`, it keeps that one's ids and slots, and adds to them. */
export function learnDescription<Config extends DataConfig>(
  stories: readonly Story[],
  config: Config,
  hashes: Iterable<string>,
  base?: Description<Config>,
): Description<Config> {
  if (stories.length === 0) throw new RangeError('A model needs at least one training story.');
  const limits = { minCount: config.minWordCount, maxSize: config.maxVocabulary, reserved: RESERVED };
  const own = Vocabulary.build(tokenLists(stories), limits);
  const vocabulary = base?.vocabulary.extend(own) ?? own;
  const idsOf = ({ sentences }: Story): number[] => [
    START,
    ...sentences.flatMap((text) => tokenize(text)).map((token) => vocabulary.id(token) ?? UNKNOWN),
  ];
  const phrasebook = (config.phrasebook && base?.phrasebook) || new Phrasebook();
  const casing = Casing.learn(stories.flatMap(({ sentences }) => sentences));

  // Two sentence slots at least, so that even a sentence-only graph has a pair.
  const slots = { keywordSlots: base?.slots.keywordSlots ?? 1, sentenceSlots: base?.slots.sentenceSlots ?? 2 };
  const totals = { keywords: 0, sentences: 0 };
  for (const story of stories) {
    const sentences = Math.min(story.sentences.length, config.maxSentences);
    const keywords = Math.min(story.keywords?.length ?? sentences, config.maxKeywords);
    slots.sentenceSlots = Math.max(slots.sentenceSlots, sentences);
    slots.keywordSlots = config.keywords ? Math.max(slots.keywordSlots, keywords) : 0;
    totals.sentences += sentences;
    totals.keywords += keywords;
  }
  return {
    config,
    vocabulary,
    casing: base ? casing.merge(base.casing) : casing,
    phrasebook: config.phrasebook ? phrasebook.extend(stories.map(idsOf)) : phrasebook,
    slots,
    keywordsPerSentence: Math.max(0.001, totals.keywords / totals.sentences),
    hashes: [...new Set([...(base?.hashes.split(' ') ?? []), ...hashes])].join(' '),
  };
}
