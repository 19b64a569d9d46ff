import { englishStopWords, tokenize, type Vocabulary } from '@graphd/text';

/** The first tokens of every vocabulary. The tokenizer splits angle brackets off, so no text can spell one. */
export const RESERVED = ['<unk>', '<s>', '</s>', '<plan>'];
export const [UNKNOWN, START, END, SEPARATOR] = RESERVED.keys();

export const isContentWord = (token: string): boolean => /^\p{L}/u.test(token) && !englishStopWords.has(token);

/** The one token that stands for a keyword: for a phrase, its last word. */
export function keywordToken(keyword: string): string {
  const tokens = tokenize(keyword);
  return tokens.findLast((token) => /^(?!n't$)[\p{L}\p{N}]/u.test(token)) ?? tokens.at(-1) ?? RESERVED[UNKNOWN];
}

/** Where a story first has the token of a keyword that is a phrase, puts in the words that lead up to it. */
export function completePhrase(sentences: string[][], keyword: string): void {
  const [tokens, last] = [tokenize(keyword), keywordToken(keyword)];
  const lead = tokens.slice(0, Math.max(0, tokens.lastIndexOf(last)));
  const sentence = sentences.find((words) => words.includes(last));
  if (!sentence) return;
  let start = sentence.indexOf(last);
  for (; lead.length > 0 && sentence[start - 1] === lead.at(-1); start--) lead.pop();
  sentence.splice(start, 0, ...lead);
}

/** One story's ids: the vocabulary's, then one for each of its other words, so that those can still be copied. */
export class Lexicon {
  private readonly extra = new Map<string, number>();

  constructor(readonly vocabulary: Vocabulary) {}

  /** The words so far that the vocabulary lacks. */
  get unknownWords(): string[] {
    return [...this.extra.keys()];
  }

  id(token: string): number {
    const id = this.vocabulary.id(token) ?? this.extra.get(token);
    if (id !== undefined) return id;
    this.extra.set(token, this.vocabulary.size + this.extra.size);
    return this.id(token);
  }

  /** The ids of a text's tokens. */
  read(text: string): number[] {
    return tokenize(text).map((token) => this.id(token));
  }

  token(id: number): string {
    return id < this.vocabulary.size ? this.vocabulary.token(id) : this.unknownWords[id - this.vocabulary.size];
  }
}
