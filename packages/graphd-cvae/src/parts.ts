// The pieces of GraphD-CVAE, for building other story models that share its data, requests and model file.
export { checkSettings, overrideConfig } from './config';
export { conditionIds, encodeStory, type Condition } from './data/example';
export { END, SEPARATOR, START, UNKNOWN } from './data/lexicon';
export { INFERENCE, stackRows, startPass, type Pass } from './network/pass';
export { Planner } from './network/planner';
export { WordModel } from './network/word-model';
export { BaseModel, readModelFile, restoringInitializer, type BatchOptions, type Parts } from './stored/base-model';
export { learnDescription, readDescription, type Description } from './stored/description';
export { freshInitializer } from './stored/initializers';
export { planKeywords } from './writing/plan-keywords';
export { present, type Written } from './writing/present';
export { repeatPenalties } from './writing/repeats';
export { leastSentences, readRequests, type Brief } from './writing/request';
