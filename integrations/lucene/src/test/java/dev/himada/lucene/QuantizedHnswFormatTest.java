package dev.himada.lucene;

import com.carrotsearch.randomizedtesting.annotations.ThreadLeakFilters;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.tests.index.BaseKnnVectorsFormatTestCase;
import org.apache.lucene.tests.util.QuickPatchThreadsFilter;
import org.apache.lucene.tests.util.TestUtil;
import org.apache.lucene.util.quantization.QuantizedByteVectorValues;

/** Lucene's own tests of a vector format. */
@ThreadLeakFilters(filters = {EngineThreads.class, QuickPatchThreadsFilter.class})
public class QuantizedHnswFormatTest extends BaseKnnVectorsFormatTestCase {
    @Override
    protected Codec getCodec() {
        return TestUtil.alwaysKnnVectorsFormat(
                HimadaLucene.quantizedHnsw(QuantizedByteVectorValues.ScalarEncoding.UNSIGNED_BYTE, 16, 100));
    }

    @Override
    protected boolean supportsFloatVectorFallback() {
        return false;
    }
}
