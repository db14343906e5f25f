package dev.himada.springai;

import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.ai.util.JacksonUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Writes metadata with the Jackson that the stock store uses, so that dates and the application's own types come out the same. That
 * is Jackson 2 in Spring AI 1.1, and Jackson 3 from 2.0 on.
 */
interface MetadataWriter {
    byte[] toJson(Map<String, Object> metadata) throws IOException;

    static MetadataWriter ofSpringAi() {
        Method finder =
                Objects.requireNonNull(ReflectionUtils.findMethod(JacksonUtils.class, "instantiateAvailableModules"));
        if (finder.getGenericReturnType().getTypeName().contains("tools.jackson")) {
            return Jackson3.writer();
        }
        List<?> modules = JacksonUtils.instantiateAvailableModules();
        return JsonMapper.builder()
                .addModules(modules.stream().map(Module.class::cast).toList())
                .build()::writeValueAsBytes;
    }

    /** A class of its own, which is not loaded where Jackson 3 is missing. */
    final class Jackson3 {
        private Jackson3() {}

        static MetadataWriter writer() {
            return tools.jackson.databind.json.JsonMapper.builder()
                    .addModules(JacksonUtils.instantiateAvailableModules())
                    .build()::writeValueAsBytes;
        }
    }
}
