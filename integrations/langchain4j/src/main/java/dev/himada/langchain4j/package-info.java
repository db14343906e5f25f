/** A faster replacement for LangChain4j's in-memory embedding store. */
package dev.himada.langchain4j;
