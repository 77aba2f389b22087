package dev.headroom.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.headroom.Headroom;
import dev.headroom.Maintenance;
import dev.headroom.Rule;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The habits that make the public API read as one thing. */
class PublicApiTest {
  private static final List<JavaClass> API =
      new ClassFileImporter()
              .withImportOption(new ImportOption.DoNotIncludeTests())
              .importPackages("dev.headroom")
              .stream()
              .filter(type -> isVisible(type) && !isInternal(type))
              .toList();

  @Test
  void noSignatureNamesAnInternalType() {
    assertThat(API).flatMap(JavaClass::getAllRawInterfaces).noneMatch(PublicApiTest::isInternal);
    assertThat(API).flatMap(JavaClass::getAllRawSuperclasses).noneMatch(PublicApiTest::isInternal);
    assertThat(API)
        .<JavaCodeUnit>flatMap(JavaClass::getCodeUnits)
        .filteredOn(PublicApiTest::isVisible)
        .isNotEmpty()
        .noneMatch(
            unit -> unit.getAllInvolvedRawTypes().stream().anyMatch(PublicApiTest::isInternal));
  }

  @ParameterizedTest
  @CsvSource({
    "java.math.BigDecimal, long",
    "java.util.List<dev.headroom.Line>, dev.headroom.Line",
    "java.util.List<? extends dev.headroom.Demand>, dev.headroom.Demand"
  })
  void everyMethodHasItsShorterForm(String general, String shorter) {
    List<String> signatures =
        API.stream()
            .filter(type -> type.getPackageName().equals("dev.headroom"))
            .map(JavaClass::reflect)
            .filter(type -> type != Rule.class)
            .flatMap(
                type -> Arrays.stream(type.getMethods()).map(method -> signature(type, method)))
            .toList();

    assertThat(signatures)
        .filteredOn(signature -> signature.contains(general))
        .isNotEmpty()
        .map(signature -> signature.replace(general, shorter))
        .isSubsetOf(signatures);
  }

  @Test
  void everyListingContinuesAfterTheCursorOfItsLastElement() {
    Stream<Method> listings =
        Stream.of(Headroom.class, Maintenance.class)
            .flatMap(type -> Arrays.stream(type.getMethods()))
            .filter(method -> namesOf(method).contains("max"));

    assertThat(listings)
        .isNotEmpty()
        .allSatisfy(
            listing -> {
              assertThat(namesOf(listing)).endsWith("after", "max");
              assertThat(listing.getReturnType()).isEqualTo(List.class);
              Type element =
                  ((ParameterizedType) listing.getGenericReturnType()).getActualTypeArguments()[0];
              assertThat(((Class<?>) element).getMethod("cursor").getReturnType())
                  .isEqualTo(listing.getParameterTypes()[listing.getParameterCount() - 2]);
            });
  }

  private static String signature(Class<?> type, Method method) {
    return type.getName()
        + "."
        + method.getName()
        + Arrays.stream(method.getGenericParameterTypes()).map(Type::getTypeName).toList();
  }

  private static List<String> namesOf(Method method) {
    return Arrays.stream(method.getParameters()).map(Parameter::getName).toList();
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC)
        || element.getModifiers().contains(JavaModifier.PROTECTED);
  }

  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().matches("dev\\.headroom.*\\.internal\\b.*");
  }
}
