/** `client.documents` */
import type * as api from "./generated/schemas.js";
import { byCursor, type Unpaged } from "./paging.js";
import type { RequestOptions, Transport, WriteOptions } from "./transport.js";

/** Store Markdown and plain text documents, which `recall` then quotes and cites. */
export class Documents {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Stores a document, or atomically replaces the one with this name. Only the chunks that changed are embedded. */
  put(
    name: string,
    content: string,
    options: Omit<api.DocumentPutRequest, "name" | "content"> & WriteOptions = {},
  ): Promise<api.DocumentReceipt> {
    return this.#transport.call("put_document", { ...options, name, content });
  }

  /** Reads a document, with its whole text as it was stored. */
  get(name: string, options: Omit<api.DocumentRequest, "name"> & RequestOptions = {}): Promise<api.Document> {
    return this.#transport.call("get_document", { ...options, name });
  }

  /** Lists one page of documents, without their texts, the most recently created first. */
  list(options: api.DocumentListRequest & RequestOptions = {}): Promise<api.DocumentPage> {
    return this.#transport.call("list_documents", options);
  }

  /** Iterates over all the documents that `list` would return, fetching pages as they are needed. */
  iterate(options: Unpaged<api.DocumentListRequest> & RequestOptions = {}): AsyncGenerator<api.DocumentInfo, void> {
    return byCursor(
      (place) => this.list({ ...options, ...place }),
      (page) => page.documents,
    );
  }

  /** Permanently deletes a document, with all its chunks. */
  async delete(name: string, options: Omit<api.DocumentRequest, "name"> & WriteOptions = {}): Promise<void> {
    await this.#transport.call("delete_document", { ...options, name });
  }
}
