package dev.headroom.spring.actuator;

import java.util.Map;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/**
 * Boot lets a field of the body or the query replace a selector of the path. That would get round a
 * security rule for one path.
 */
final class PathSelector {
  private static final String VARIABLES =
      "org.springframework.web.servlet.HandlerMapping.uriTemplateVariables";

  private PathSelector() {}

  static void require(String name, String value) {
    RequestAttributes request = RequestContextHolder.getRequestAttributes();
    if (request != null
        && request.getAttribute(VARIABLES, RequestAttributes.SCOPE_REQUEST)
            instanceof Map<?, ?> path
        && !value.equals(path.get(name))) {
      throw Refusal.bad(name, "belongs in the path alone");
    }
  }
}
