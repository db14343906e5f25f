package dev.himada.springai;

import dev.himada.AdaptiveEngine;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.vectorstore.VectorStore;
import org.springframework.ai.vectorstore.observation.VectorStoreObservationConvention;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;

/** Supplies a {@link HimadaVectorStore}, unless the application has a store or {@code spring.ai.vectorstore.type} names another. */
@AutoConfiguration
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnClass(VectorStore.class)
@ConditionalOnProperty(name = "spring.ai.vectorstore.type", havingValue = "himada", matchIfMissing = true)
public final class HimadaVectorStoreAutoConfiguration {
    HimadaVectorStoreAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(VectorStore.class)
    HimadaVectorStore vectorStore(
            EmbeddingModel model,
            ObjectProvider<AdaptiveEngine> engine,
            ObjectProvider<ObservationRegistry> registry,
            ObjectProvider<VectorStoreObservationConvention> convention) {
        HimadaVectorStore.Builder builder = HimadaVectorStore.builder(model);
        engine.ifUnique(builder::engine);
        registry.ifUnique(builder::observationRegistry);
        convention.ifAvailable(builder::customObservationConvention);
        return builder.build();
    }
}
