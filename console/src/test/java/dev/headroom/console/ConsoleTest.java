package dev.headroom.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;
import static org.openqa.selenium.Keys.TAB;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Stock;
import dev.headroom.Window;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.CsrfTokenRequestHandler;
import org.springframework.security.web.csrf.XorCsrfTokenRequestAttributeHandler;

/** The page in Chromium, behind a login with CSRF tokens. Its screenshots go to target. */
@Tag("browser")
class ConsoleTest {
  private static final Stock WAREHOUSE = Stock.named("warehouse");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final AtomicReference<Instant> NOW =
      new AtomicReference<>(Instant.parse("2030-05-15T09:00:00Z"));

  private static ConfigurableApplicationContext application;
  private static Headroom headroom;
  private static Browser browser;
  private static String page;

  @EnableAutoConfiguration
  static class Application {
    @Bean
    Clock clock() {
      return ((InstantSource) NOW::get).withZone(ZoneOffset.UTC);
    }

    @Bean
    SecurityFilterChain security(HttpSecurity http) throws Exception {
      return http.authorizeHttpRequests(
              requests ->
                  requests
                      .requestMatchers("/shop/*", "/error")
                      .permitAll()
                      .anyRequest()
                      .authenticated())
          .csrf(
              csrf ->
                  csrf.csrfTokenRepository(CookieCsrfTokenRepository.withHttpOnlyFalse())
                      .csrfTokenRequestHandler(new Tokens()))
          .formLogin(Customizer.withDefaults())
          // The page must look after itself where the application does not forbid frames.
          .headers(headers -> headers.frameOptions(frames -> frames.disable()))
          .build();
    }
  }

  /** Spring Security's default, or on demand what its version 7 does under {@code csrf.spa()}. */
  private static final class Tokens implements CsrfTokenRequestHandler {
    static final AtomicBoolean AS_IN_THE_COOKIE = new AtomicBoolean();
    private final CsrfTokenRequestHandler masked = new XorCsrfTokenRequestAttributeHandler();

    @Override
    public void handle(
        HttpServletRequest request, HttpServletResponse response, Supplier<CsrfToken> token) {
      masked.handle(request, response, token);
    }

    @Override
    public String resolveCsrfTokenValue(HttpServletRequest request, CsrfToken token) {
      return AS_IN_THE_COOKIE.get()
          ? request.getHeader(token.getHeaderName())
          : masked.resolveCsrfTokenValue(request, token);
    }
  }

  @BeforeAll
  static void logIn() throws Exception {
    application =
        SpringApplication.run(
            Application.class,
            "--spring.main.banner-mode=off",
            "--logging.level.root=warn",
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--spring.security.user.name=ann",
            "--spring.security.user.password=secret",
            "--management.endpoints.web.base-path=/ops",
            "--management.endpoints.web.exposure.include=headroom",
            "--management.endpoint.headroom.access=unrestricted");
    headroom = application.getBean(Headroom.class);
    page =
        "http://127.0.0.1:%s/ops/headroom/console/index.html"
            .formatted(application.getEnvironment().getProperty("local.server.port"));
    browser = new Browser();
    browser.open(page);
    browser.awaitText("Please sign in");
    browser.tabTo("Username");
    browser.type("ann", TAB, "secret", ENTER);
    browser.awaitText("All counters");
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
    application.close();
  }

  @BeforeEach
  void open() throws Exception {
    browser.resize(1280, 1000);
    browser.open(page);
    browser.awaitText("All counters");
  }

  @AfterEach
  void nothingWasBlockedOrThrown() {
    assertThat(browser.complaints()).isEmpty();
  }

  private static void search(String text, String result) throws Exception {
    browser.tabTo("Key or request id");
    browser.type(text, ENTER);
    browser.awaitText("Search for", result);
    browser.press(result);
  }

  /** Fills the open dialog, and confirms it once it shows the effect. */
  private static void confirm(String typed, String... effect) throws Exception {
    browser.type(typed, ENTER);
    browser.awaitText(effect);
    browser.awaitText("Confirm");
    browser.press("Confirm");
    browser.awaitText("is done");
  }

  @Test
  void anOperatorSeesWhyItIsSoldOutAndPutsThatRight() throws Exception {
    Counter shoes = WAREHOUSE.counter("sneaker-42");
    headroom.note("Lorry 4").restock("delivery-7", shoes.line(120)).orThrow();
    for (int order = 1; order <= 38; order++) {
      NOW.updateAndGet(now -> now.plusSeconds(20 + now.getEpochSecond() % 70));
      if (order == 22) {
        headroom.restock("delivery-8", shoes.line(20)).orThrow();
      }
      var unused =
          order == 33 || order == 34
              ? headroom.reserve("cart-" + (1000 + order), HOUR, shoes.line(order == 33 ? 6 : 2))
              : headroom.deduct("order-" + (1000 + order), shoes.line(4));
    }

    search("sneak", "warehouse / sneaker-42");
    browser.awaitText("Available 0 Held 8 On hand 8", "cart-1033 6", "order-1038 4 0", "Lorry 4");
    assertThat(browser.evaluate("document.querySelectorAll('.chart canvas').length")).isEqualTo(1L);
    browser.screenshot("console");

    browser.press("Release cart-1033");
    confirm("Payment page crashed", "6 of warehouse / sneaker-42");
    browser.awaitText("Available 6 Held 2", "ann: Payment page crashed");

    browser.resize(390, 844);
    browser.screenshot("phone");
    browser.press("Recount warehouse / sneaker-42");
    browser.type("5");
    browser.tabTo("Reason");
    browser.type("Three are damaged", ENTER);
    browser.awaitText("The correction is -3.", "On hand goes from 8 to 5.");
    browser.screenshot("phone-dialog");
    assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo(390L);
    assertThat(headroom.level(shoes).onHand()).isEqualTo("8");
    browser.press("Confirm");
    browser.awaitText("is done", "On hand 5");
  }

  @Test
  void aLotIsRecalledFromAnOrderThatHasIt() throws Exception {
    Counter milk = WAREHOUSE.counter("milk");
    headroom.restock("milk-1", milk.lot("B17").line(5)).orThrow();
    headroom.deduct("complaint", milk.line(1)).orThrow();
    headroom.restock("milk-2", milk.line(9)).orThrow();
    search("complaint", "complaint");
    browser.awaitText("Of these lots");
    browser.press("warehouse / milk / B17");
    browser.awaitText("Who has units of it", "complaint 1 0");

    browser.press("Pause warehouse / milk / B17");
    confirm("Recall", "Available goes from 4 to 0.");
    browser.awaitText("Paused 4");
    assertThat(headroom.balance(milk).available()).isEqualTo("9");
    browser.press("Write off warehouse / milk / B17");
    browser.type("3", TAB);
    confirm("Destroyed", "On hand goes from 4 to 1.");
    browser.awaitText("On hand 1");
    browser.press("Resume warehouse / milk / B17");
    confirm("The last one is fine", "Pauses keep 1");
    browser.awaitText("Available 1");
  }

  @Test
  void keysIdsAndNotesStayTextAndAmountsKeepTheirDigits() throws Exception {
    String markup = "<img src=x onerror=alert(1)>&amp;#?";
    Counter item = WAREHOUSE.counter(markup);
    BigDecimal many = new BigDecimal("12345678901234567890.00000001");
    headroom.note(markup).restock(markup, item.line(many)).orThrow();

    search(markup, markup);
    browser.awaitText(markup + " request", "Note " + markup);
    browser.press("warehouse / " + markup);
    browser.awaitText("On hand 12,345,678,901,234,567,890.00000001");
    browser.press("Recount warehouse / " + markup);
    browser.awaitText("Units on the shelf");
    assertThat(browser.evaluate("document.images.length")).isEqualTo(0L);
    browser.type(ESCAPE);
  }

  @Test
  void aTenantsLimitIsSetAndRepaired() throws Exception {
    Counter spend = Limit.named("spend").per(Window.day(ZoneOffset.UTC)).of(100).counter("m-1");
    Headroom acme = headroom.tenant("acme");
    acme.deduct("payment", spend.line(30)).orThrow();
    browser.tabTo("Tenant");
    browser.type("acme");
    search("m-", "spend / m-1");
    browser.awaitText("Used 30");

    browser.press("Set limit spend / m-1");
    browser.type("150", TAB);
    confirm("Holiday", "The limit goes from 100 to 150.", "from 70 to 120.");
    browser.press("Pause spend / m-1");
    confirm("Suspected fraud", "Available goes from 120 to 0.");
    browser.awaitText("Paused 120");
    application
        .getBean(JdbcTemplate.class)
        .update("UPDATE headroom_counter SET used_amount = 37 WHERE tenant = 'acme'");
    browser.press("Repairs");
    browser.awaitText("Check all counters");
    browser.press("Check all counters");
    browser.awaitText("Add -7 to used");
    browser.press("Repair spend / m-1");
    confirm("Someone ran an UPDATE", "Add -7 to used");

    assertThat(acme.balance(spend).withheld()).isEqualTo("120");
  }

  @Test
  void itWritesWhereOnlyTheTokenOfTheCookieIsAccepted() throws Exception {
    Counter hats = WAREHOUSE.counter("hats");
    headroom.restock("hats-1", hats.line(5)).orThrow();
    search("hats", "warehouse / hats");
    browser.awaitText("On hand 5");
    Tokens.AS_IN_THE_COOKIE.set(true);
    try {
      browser.press("Pause warehouse / hats");
      confirm("Stocktaking", "Available goes from 5 to 0.");
    } finally {
      Tokens.AS_IN_THE_COOKIE.set(false);
    }

    assertThat(headroom.balance(hats).paused()).isTrue();
  }

  @Test
  void itDoesNotRunInAFrame() throws Exception {
    browser.open(page.replaceAll("/ops/.*", "/shop/other-page"));
    browser.evaluate(
        "document.body.append(Object.assign(document.createElement('iframe'), {src: '%s'}))"
            .formatted(page));
    browser.evaluate(
        "void (document.querySelector('iframe').onload = () => document.body.append(frames[0].document.body.innerText))");

    browser.awaitText("The console does not run in a frame.");
  }
}
