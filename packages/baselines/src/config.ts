// The settings that every trained baseline has. They are GraphD-CVAE's, with its values, so that systems compare fairly.
import { decodingSchema, modelConfigSchema, presets } from '@graphd/graphd-cvae';
import { z } from 'zod';

export type Preset = keyof typeof presets;

export const commonDecoding = decodingSchema.pick({
  temperature: true,
  topK: true,
  topP: true,
  noRepeatNgram: true,
  repeatPenalty: true,
});

/** Extend it with `system: z.literal(name)` and a system's own settings. */
export const commonSchema = modelConfigSchema
  .pick({
    minWordCount: true,
    maxVocabulary: true,
    maxSentences: true,
    maxWords: true,
    maxKeywords: true,
    embeddingSize: true,
    frequencyBias: true,
    dropout: true,
    sampledWords: true,
  })
  .extend({ keywords: z.literal(false), decoding: commonDecoding });

export type BaselineConfig = Omit<z.infer<typeof commonSchema>, 'keywords'> & {
  readonly system: string;
  readonly keywords: boolean;
};

/** GraphD-CVAE can draw hot, since its search weeds out slips. A baseline has no search. */
const UNSEARCHED = { temperature: 0.75, topK: 20 };

/** The entries of `values` that `schema` has. */
const within = ({ shape }: z.ZodObject, values: object): object =>
  Object.fromEntries(Object.entries(values).filter(([key]) => Object.hasOwn(shape, key)));

/** A config for each preset: what `own` gives, and GraphD-CVAE's value of every other setting in the schema. */
export function presetsFor<Schema extends z.ZodObject<{ decoding: z.ZodObject }>>(
  schema: Schema,
  own: (preset: Preset) => { readonly decoding?: object; readonly [setting: string]: unknown },
): Record<Preset, z.infer<Schema>> {
  const configOf = (preset: Preset): z.infer<Schema> => {
    const [base, changes] = [presets[preset], own(preset)];
    const cooler = base.decoding.drafts > 1 && UNSEARCHED;
    const decoding = { ...within(schema.shape.decoding, base.decoding), ...cooler, ...changes.decoding };
    return schema.parse({ ...within(schema, base), keywords: false, ...changes, decoding });
  };
  return { paper: configOf('paper'), default: configOf('default'), tiny: configOf('tiny') };
}
