/** The search pipeline, which bounds, scores and selects rows. {@link dev.himada.ops.topk.SearchPipeline} describes it. */
package dev.himada.ops.topk;
