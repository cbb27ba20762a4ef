// An ordinary SDL2 program that animates by the clock, and knows nothing of Assay.
// docs/testing-a-program.md puts it under test.
#include <SDL.h>
#include <stdbool.h>

enum {
    WIDTH = 160,
    HEIGHT = 120,
    BOB_SIZE = 24,
    ARM_LENGTH = 80,
    PERIOD_MS = 1200
};

/// From -1 to 1 and back, in two parabolas.
static float swing(Uint32 milliseconds) {
    const float phase = (float)(milliseconds % PERIOD_MS) / PERIOD_MS * 2 - 1;
    return 4 * phase * (1 - SDL_fabsf(phase));
}

static void draw(SDL_Renderer *renderer, Uint32 milliseconds) {
    const float side = swing(milliseconds) * 0.7f;
    const SDL_FPoint pivot = {WIDTH / 2.0f, 12};
    const SDL_FPoint bob = {pivot.x + side * ARM_LENGTH,
                            pivot.y + SDL_sqrtf(1 - side * side) * ARM_LENGTH};
    const SDL_Vertex arm[] = {{{pivot.x - 3, pivot.y}, {200, 200, 210, 255}},
                              {{pivot.x + 3, pivot.y}, {200, 200, 210, 255}},
                              {bob, {255, 160, 40, 255}}};

    SDL_SetRenderDrawColor(renderer, 16, 24, 48, 255);
    SDL_RenderClear(renderer);
    SDL_RenderGeometry(renderer, NULL, arm, 3, NULL, 0);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, 255, 160, 40, 200);
    SDL_RenderFillRectF(renderer, &(SDL_FRect){bob.x - BOB_SIZE / 2.0f, bob.y - BOB_SIZE / 2.0f,
                                               BOB_SIZE, BOB_SIZE});
    SDL_RenderPresent(renderer);
}

int main(void) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    for (bool is_running = true; is_running; SDL_Delay(5)) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            is_running &= event.type != SDL_QUIT;
        draw(renderer, SDL_GetTicks());
    }
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return 0;
}
