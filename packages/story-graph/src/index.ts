export { fromAdjacency, toAdjacency, type FromAdjacencyOptions, type Layout, type Slots } from './adjacency';
export { checkEdges, pairKey } from './check';
export { edgeF1, type EdgeAgreement } from './compare';
export { storyEdges, type StoryGraphOptions, type Vertex, type WeightFunction } from './edges';
export { buildStoryGraph, graphFromEdges, toEdges, type GraphOrEdges, type StoryGraph } from './graph';
export { StoryGraphError, vertexOrder } from './story';
export type { Story, StoryEdge, StorySize, VertexAttributes } from './story';
export { toSvg, type SvgOptions } from './svg';
