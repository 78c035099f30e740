// Access to the page's data blocks, which views/page_data.py writes as gzipped JSON in Base64.

const blockCache = new Map();

function decodeBlock(id) {
  const bytes = Uint8Array.fromBase64(document.getElementById(`data-${id}`).textContent);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function loadBlock(id) {
  if (!blockCache.has(id)) blockCache.set(id, decodeBlock(id));
  return blockCache.get(id);
}

/** The collection's ID, threshold and field names, and a short entry for each document. */
export const catalog = await loadBlock("catalog");
export const summary = catalog.kind === "collection" ? await loadBlock("summary") : undefined;

const chunkIndices = [...Array(Math.ceil(catalog.documents.length / catalog.chunkSize)).keys()];

/** Return the searchable strings of every document. */
export async function loadTexts() {
  return (await Promise.all(chunkIndices.map((index) => loadBlock(`texts-${index}`)))).flat();
}

async function loadChunk(chunkIndex, load) {
  const blockIds = [`texts-${chunkIndex}`, `annotations-${chunkIndex}`];
  const [texts, annotations] = await Promise.all(blockIds.map(load));
  return texts.map((text, offset) => {
    const index = chunkIndex * catalog.chunkSize + offset;
    return { index, ...catalog.documents[index], ...text, ...annotations[offset] };
  });
}

export async function loadDocument(index) {
  const chunk = await loadChunk(Math.floor(index / catalog.chunkSize), loadBlock);
  return chunk[index % catalog.chunkSize];
}

/** Yield the documents a chunk at a time, without caching them. */
export async function* iterateChunks() {
  for (const index of chunkIndices) yield loadChunk(index, decodeBlock);
}
