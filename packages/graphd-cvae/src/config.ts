import { z } from 'zod';

const size = z.int().min(1).max(8192);
const share = z.number().min(0).max(1);
const temperature = z.number().min(0).max(100);
// A stored model that lacks a penalty, which is in nats, or a weight has 0.
const penalty = z.number().min(0).max(100).default(0);
const weight = z.number().min(0).max(10).default(0);

/** How a story is drawn from a trained model. A temperature of 0 always takes the likeliest choice. */
export const decodingSchema = z.strictObject({
  temperature,
  /** Words are drawn among this many best; 0 for all. */
  topK: z.int().min(0),
  topP: share.positive(),
  /** Nats added to a word's score for each nat by which it is rarer than one in a thousand. */
  rarity: z.number().min(-10).max(10),
  /** The width of the search for each sentence. The next eight settings weigh its drafts. */
  drafts: z.int().min(1).max(64),
  /** Extra weights on the log-probability of a keyword and of a common word, so that each stands only where it fits. */
  keywordCare: weight,
  grammarCare: weight,
  /** Scales a random liking that each sentence has for each uncommon word. */
  whim: weight,
  /** As `rarity`, for a word that the story has not used yet. */
  draftRarity: z.number().min(-10).max(10),
  /** For each sentence, up to three, that already has an uncommon word. */
  echoPenalty: penalty,
  /** For the first `I`, `he` or `she` of a story that has had only the others. */
  personPenalty: penalty,
  /** With a `phrasebook`: times the log of how often the training stories have the last four tokens. */
  stockPenalty: penalty,
  /** With a `phrasebook`: for two tokens that the training stories never have in that order. */
  oddPairPenalty: penalty,
  /** If set, the first word, often a name, is drawn at temperature 1 among this many best. */
  firstWordTopK: z.int().min(0),
  /** As `rarity`, among the names that might be that first word. */
  nameRarity: weight,
  plannerTemperature: temperature,
  plannerTopK: z.int().min(0),
  plannerRarity: z.number().min(-10).max(10),
  plannerDrafts: z.int().min(1).max(64),
  /** For drawing the length of each sentence, with `planLengths`. */
  lengthTemperature: temperature,
  /** Nats added to the score of a length for each of its tokens. */
  lengthBonus: z.number().min(-10).max(10),
  /** Scales the noise of both latent variables. */
  latentTemperature: temperature,
  /** For drawing each edge of the decoded graph. */
  graphTemperature: temperature,
  /** No run of this many tokens comes twice in a story, and nor does a sentence; 0 allows both. */
  noRepeatNgram: z.int().min(0).max(100),
  /** Nats taken from the score of a content word that the sentence or the plan already has, in any of its forms. */
  repeatPenalty: z.number().min(0).max(100),
  /** Nats taken from a slip of the pen, such as the same token twice running or a sentence with no stop. */
  slipPenalty: penalty,
  /** For ending a sentence without a keyword that the graph links to it: one that was planned, and one that was given. */
  plannedMissPenalty: penalty,
  givenMissPenalty: penalty,
  /** With `attention`: nats added to such a given keyword. */
  givenBonus: penalty,
});

export const modelConfigSchema = z.strictObject({
  /** Plans keywords and writes from them. */
  keywords: z.boolean(),
  /** Has the graph CVAE. */
  graph: z.boolean(),

  minWordCount: z.int().min(1),
  maxVocabulary: z.int().min(8).max(500_000),
  /** Caps on what is learnt from a story: its sentences, the tokens of its title and of each sentence, its keywords. */
  maxSentences: z.int().min(1).max(128),
  maxWords: z.int().min(1).max(1000),
  maxKeywords: z.int().min(1).max(128),

  embeddingSize: size,
  /** The size of each direction of the encoder. */
  encoderSize: size,
  decoderSize: size,
  /** The size of z_c. */
  latentSize: size,
  mlpSize: size,
  graphEmbeddingSize: size,
  graphHiddenSize: size,
  /** The size of z_g. */
  graphLatentSize: size,
  /** An edge is present if its weight is above this. */
  edgeThreshold: z.number().min(0),
  plannerEmbeddingSize: size,
  plannerHiddenSize: size,

  /** The share of the run over which the KL weight rises to 1. */
  klWarmup: share,
  freeBits: z.number().min(0),

  // Departures from the paper. Each is off in the `paper` preset.
  /** Input, output and bag-of-words layers share one table of embeddings. */
  tieEmbeddings: z.boolean(),
  /** Each sentence sees the title, z_c and the keywords that the graph links to it; each keyword has a say in its edges. */
  sentenceConditioning: z.boolean(),
  /** With `sentenceConditioning`: each sentence's length is drawn first, and the sentence is written to fit. */
  planLengths: z.boolean(),
  /** In training, the length that a sentence is told is off by about this many tokens, so that it is only a hint. */
  lengthNoise: z.number().min(0).max(100).default(0),
  /** In training, this share of the keywords are decoys, so that the writer learns to leave out one that does not fit. */
  keywordNoise: share.default(0),
  /** Decoders attend to the title, the keywords and the words so far, and can copy any of them. */
  attention: z.boolean(),
  /** Multiplies the embeddings that are read. Above 1, words count for more from the start, and learning is quicker. */
  embeddingScale: z.number().positive().max(100),
  /** Each softmax's bias starts at the words' log frequencies, so that the embeddings need not learn those. */
  frequencyBias: z.boolean(),
  /** Keeps a sketch of the training stories' phrases, for `stockPenalty` and `oddPairPenalty`. */
  phrasebook: z.boolean().default(false),
  /** The planner also learns to predict the story's bag of words from the title, with this weight. */
  plannerBagWeight: z.number().min(0),
  dropout: share.lt(1),
  plannerDropout: share.lt(1),
  /** How many words a sampled softmax draws beside those of the batch. */
  sampledWords: z.int().min(1),

  decoding: decodingSchema,
});

export type Decoding = z.infer<typeof decodingSchema>;
export type ModelConfig = z.infer<typeof modelConfigSchema>;

const paper: ModelConfig = {
  keywords: true,
  graph: true,
  minWordCount: 3,
  maxVocabulary: 20_000,
  maxSentences: 32,
  maxWords: 60,
  maxKeywords: 32,
  embeddingSize: 300,
  encoderSize: 500,
  decoderSize: 500,
  latentSize: 300,
  mlpSize: 400,
  graphEmbeddingSize: 32,
  graphHiddenSize: 64,
  graphLatentSize: 32,
  edgeThreshold: 0,
  plannerEmbeddingSize: 128,
  plannerHiddenSize: 256,
  klWarmup: 0.3,
  freeBits: 0,
  tieEmbeddings: false,
  sentenceConditioning: false,
  planLengths: false,
  lengthNoise: 0,
  keywordNoise: 0,
  attention: false,
  embeddingScale: 1,
  frequencyBias: false,
  phrasebook: false,
  plannerBagWeight: 0,
  dropout: 0,
  plannerDropout: 0,
  sampledWords: 2000,
  decoding: {
    temperature: 0,
    topK: 0,
    topP: 1,
    rarity: 0,
    drafts: 1,
    keywordCare: 0,
    grammarCare: 0,
    whim: 0,
    draftRarity: 0,
    echoPenalty: 0,
    personPenalty: 0,
    stockPenalty: 0,
    oddPairPenalty: 0,
    firstWordTopK: 0,
    nameRarity: 0,
    plannerTemperature: 0.5,
    plannerTopK: 200,
    plannerRarity: 0,
    plannerDrafts: 1,
    lengthTemperature: 0,
    lengthBonus: 0,
    latentTemperature: 1,
    graphTemperature: 0,
    noRepeatNgram: 0,
    repeatPenalty: 0,
    slipPenalty: 0,
    plannedMissPenalty: 0,
    givenMissPenalty: 0,
    givenBonus: 0,
  },
};

const best: ModelConfig = {
  ...paper,
  embeddingSize: 256,
  encoderSize: 192,
  decoderSize: 512,
  latentSize: 32,
  mlpSize: 256,
  tieEmbeddings: true,
  sentenceConditioning: true,
  planLengths: true,
  attention: true,
  embeddingScale: 6,
  frequencyBias: true,
  phrasebook: true,
  lengthNoise: 3,
  keywordNoise: 0.3,
  plannerBagWeight: 1,
  dropout: 0.2,
  plannerDropout: 0.3,
  decoding: {
    ...paper.decoding,
    temperature: 1,
    topK: 40,
    rarity: 0.2,
    drafts: 6,
    keywordCare: 2,
    grammarCare: 0.5,
    whim: 0.8,
    draftRarity: 0.42,
    echoPenalty: 1.5,
    personPenalty: 2,
    stockPenalty: 0.32,
    oddPairPenalty: 3,
    firstWordTopK: 3000,
    nameRarity: 0.8,
    plannerTemperature: 0.3,
    plannerTopK: 100,
    plannerRarity: 0.38,
    lengthTemperature: 0.5,
    lengthBonus: 0.05,
    latentTemperature: 0.2,
    graphTemperature: 0.6,
    noRepeatNgram: 4,
    repeatPenalty: 4,
    slipPenalty: 30,
    plannedMissPenalty: 1.5,
    givenMissPenalty: 3,
    givenBonus: 5,
  },
};

const tiny: ModelConfig = {
  ...best,
  minWordCount: 1,
  maxVocabulary: 2000,
  embeddingSize: 32,
  encoderSize: 24,
  decoderSize: 64,
  latentSize: 8,
  mlpSize: 32,
  graphEmbeddingSize: 8,
  graphHiddenSize: 16,
  graphLatentSize: 4,
  plannerEmbeddingSize: 32,
  plannerHiddenSize: 48,
  lengthNoise: 0,
  keywordNoise: 0,
  dropout: 0,
  plannerDropout: 0,
};

/** `paper` is the model as published, `default` the best recipe that we know, and `tiny` is for trying things out. */
export const presets: Readonly<Record<'paper' | 'default' | 'tiny', ModelConfig>> = { paper, default: best, tiny };

/** The paper's model and its ablations, each to be laid over a preset. */
export const ablations = {
  'graphd-cvae': { keywords: true, graph: true },
  'key-cvae': { keywords: true, graph: false },
  'd-cvae': { keywords: false, graph: true },
  hcvae: { keywords: false, graph: false },
} as const satisfies Record<string, Partial<ModelConfig>>;

/** A config with changes laid over it and over its `decoding`. The result is not checked. */
export function overrideConfig(
  base: { readonly decoding: object },
  overrides: Readonly<Record<string, unknown>>,
): object {
  const { decoding = {} } = overrides;
  return {
    ...base,
    ...overrides,
    decoding: typeof decoding === 'object' ? { ...base.decoding, ...decoding } : decoding,
  };
}

/** The settings, checked. It throws an error that names each bad one. */
export function checkSettings<T>(schema: z.ZodType<T>, settings: unknown, what: string): T {
  const result = schema.safeParse(settings);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new RangeError(`Bad ${what}. ${problems.join('. ')}.`);
}
